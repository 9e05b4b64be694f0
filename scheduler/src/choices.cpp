// The words for each choice.
#include "choices.hpp"

#include <algorithm>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include <yoke/core/detail/gpu_search.hpp>
#include <yoke/profiler/detail/notes.hpp>
#include <yoke/scheduler/detail/gpu_start.hpp>

namespace yoke::detail {
namespace {

constexpr double share_of_a_trial = 0.02;  // a device with less has only been measured

void append_word(std::string& words, device where) { words += (words.empty() ? "" : ",") + where.name(); }

const char* why_no_gpu() {
  if (!ready_gpus({}).ready.empty()) return "no GPU had its kernel ready";
  if (!ready_gpus({}).may_be_more) return "there is no GPU";
  return are_gpus_starting() ? "the GPU was still starting" : "starting a GPU was not expected to pay";
}

std::string words_of(const pass_facts& facts, std::size_t way) {
  if (way < facts.sides.size()) return facts.sides[way].where.name();
  std::string words;
  for (const pass_facts::side& each : facts.sides) append_word(words, each.where);
  return words;
}

const char* why_of(const pass_facts& facts, const pass_advice& taken) {
  if (facts.sides.size() == 1) return why_no_gpu();
  if (taken.side == 0 && facts.sides[1].compile > 0) return "the GPU's kernel was still compiling";
  if (taken.predicted == 0) return "that way had yet to be measured";
  return taken.payment > 0 ? "moving its data would not have paid yet" : "it was predicted to be quickest";
}

}  // namespace

void note_choice(std::string_view job, std::span<const worker_share> shares, double seconds) {
  double units = 0;
  for (const worker_share& each : shares) units += each.units;
  if (units == 0) return;
  choice_report made{.count = 1, .seconds = seconds};
  std::vector<device> used;
  for (const worker_share& each : shares) {
    if (each.units >= share_of_a_trial * units) append_word(made.placement, used.emplace_back(each.where));
  }
  for (const worker_share& each : shares) {
    if (each.seconds_alone == 0 || used == std::vector{each.where}) continue;
    if (made.other.empty() || each.seconds_alone < made.other_seconds)
      std::tie(made.other, made.other_seconds) = std::pair(each.where.name(), each.seconds_alone);
  }
  if (used.size() > 1) {
    made.reason = "each took what it could finish in time";
  } else if (shares.size() > 1) {
    made.reason = used.front().is_host() ? "the GPU would have added little, or came late"
                                         : "the others would have added little, or slowed it";
  } else {
    made.reason = used.front().is_host() ? why_no_gpu() : "the program asked for no cores";
  }
  note(choice_note{job, std::move(made)});
}

void note_choice(std::string_view job, const pass_facts& facts, const pass_advice& taken, double seconds) {
  choice_report made{words_of(facts, taken.is_shared ? facts.sides.size() : taken.side), why_of(facts, taken),
                     1, seconds};
  if (taken.other_seconds > 0)
    std::tie(made.other, made.other_seconds) = std::pair(words_of(facts, taken.other), taken.other_seconds);
  note(choice_note{job, std::move(made)});
}

void note_choice(std::string_view job, device where, std::string_view reason, double seconds) {
  note(choice_note{job, {where.name(), std::string(reason), 1, seconds}});
}

}  // namespace yoke::detail
