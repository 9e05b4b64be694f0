// Keeping a batch's origins in step with its items, and ending it where one has failed or is left.
#include <yoke/skeletons/stream/detail/batch.hpp>

namespace yoke::detail {

void parcel::fail_at(std::size_t index, std::exception_ptr thrown) noexcept {
  failed_rank = origin_of(index).rank;
  fail_at_end(std::move(thrown));
}

void parcel::fail_at_end(std::exception_ptr thrown) noexcept {
  failure = std::move(thrown);
  is_end = false;
}

parcel parcel::take_input() { return {std::move(items), first, origins, is_end, lent, lent_count}; }

void parcel::leave(index_range indices, leftovers::taker take) {
  std::vector<origin> all(indices.last);
  for (std::size_t i = 0; i < all.size(); ++i) all[i] = origin_of(i);
  left = std::make_unique<leftovers>(
      leftovers{std::move(take), indices,
                std::vector(all.begin() + static_cast<std::ptrdiff_t>(indices.first), all.end()),
                std::exchange(is_end, false)});
  all.resize(indices.first);
  origins = std::move(all);
}

losses::losses() noexcept = default;
losses::losses(losses&&) noexcept = default;
losses& losses::operator=(losses&&) noexcept = default;
losses::~losses() = default;

void losses::note_failure() noexcept { failure_ = std::current_exception(); }
void losses::note_failure(const std::exception_ptr& thrown) noexcept { failure_ = thrown; }

void losses::apply_to(parcel& batch, payload results, std::size_t count) {
  const std::size_t done = count + dropped_.size();
  if (failure_) batch.fail_at(done, std::move(failure_));
  batch.items = std::move(results);
  if (dropped_.empty()) return;
  // With no branch on what is dropped, which a filter makes hard to predict.
  std::vector<origin> kept(count + 1);
  dropped_.push_back(SIZE_MAX);
  for (std::size_t i = 0, gone = 0; i < done; ++i) {
    kept[i - gone] = batch.origin_of(i);
    gone += dropped_[gone] == i ? 1U : 0U;
  }
  kept.pop_back();
  batch.origins = std::move(kept);
}

}  // namespace yoke::detail
