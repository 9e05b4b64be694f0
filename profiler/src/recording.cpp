// Passing events to the recordings that live, and the one that the environment asks for.
#include <filesystem>
#include <mutex>
#include <optional>
#include <vector>

#include <fmt/format.h>

#include <yoke/core/detail/environment.hpp>
#include <yoke/core/detail/immortal.hpp>
#include <yoke/core/detail/log.hpp>
#include <yoke/core/error.hpp>
#include <yoke/core/file.hpp>
#include <yoke/profiler/recording.hpp>

#include "journal.hpp"
#include "writers.hpp"

namespace yoke {
namespace detail {
namespace {

struct open_journals {
  std::mutex mutex;
  std::vector<journal*> all;
};

template <class... Event>
void tell_journals(Event... event) {
  if (!is_tracing()) return;
  auto& open = immortal<open_journals>();
  const std::scoped_lock lock(open.mutex);
  for (auto* each : open.all) each->add(event...);
}

// So that no thread at work waits while a file is written.
journal copy_of(const journal& own) {
  const std::scoped_lock lock(immortal<open_journals>().mutex);
  return own;
}

// The program may be in another folder when it ends.
std::optional<std::string> file_named_by(const char* variable) {
  const std::optional<std::string> name = environment(variable);
  return name ? std::optional(std::filesystem::absolute(*name).string()) : std::nullopt;
}

class recording_of_process : immovable {
 public:
  recording_of_process() {
    if (trace_ || report_) whole_.emplace();
  }

  ~recording_of_process() {
    write(trace_, &recording::write_trace);
    write(report_, &recording::write_report);
  }

 private:
  void write(const std::optional<std::string>& file,
             void (recording::*how)(const std::string&) const) noexcept {
    try {
      if (file && whole_) (*whole_.*how)(*file);
    } catch (const std::exception& failure) {
      log_warning(failure.what());
    }
  }

  std::optional<std::string> trace_ = file_named_by("YOKE_TRACE");
  std::optional<std::string> report_ = file_named_by("YOKE_REPORT");
  std::optional<recording> whole_;
};

}  // namespace

void note(const part_note& part) { tell_journals(part); }
void note(const choice_note& choice) { tell_journals<const choice_note&>(choice); }
void note(const pipe_note& pipe) { tell_journals(pipe); }

// The linker is told to keep it, since a program that only launches kernels calls nothing on this floor.
extern "C" [[gnu::constructor]] void yoke_record_process() { static const recording_of_process whole; }

}  // namespace detail

recording::recording() : journal_(std::make_unique<detail::journal>()) {
  auto& open = detail::immortal<detail::open_journals>();
  const std::scoped_lock lock(open.mutex);
  open.all.push_back(journal_.get());
  detail::observing.of_stretches = detail::tell_journals<const detail::stretch&>;
  detail::observing.of_bytes = detail::tell_journals<device, detail::direction, std::uint64_t>;
}

// Only the first use of the list can throw, and that was the constructor's.
// NOLINTNEXTLINE(bugprone-exception-escape)
recording::~recording() {
  auto& open = detail::immortal<detail::open_journals>();
  const std::scoped_lock lock(open.mutex);
  std::erase(open.all, journal_.get());
  if (!open.all.empty()) return;
  detail::observing.of_stretches = nullptr;
  detail::observing.of_bytes = nullptr;
}

report recording::figures() const {
  const std::scoped_lock lock(detail::immortal<detail::open_journals>().mutex);
  return journal_->figures();
}

void recording::write_trace(const std::string& file) const {
  write_file(file, detail::trace_text(detail::copy_of(*journal_).events()));
}

void recording::write_report(const std::string& file) const {
  const detail::journal own = detail::copy_of(*journal_);
  write_file(file, detail::page_text(own.figures(), own.events()));
}

}  // namespace yoke
