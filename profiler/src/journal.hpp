// All that one recording holds. Its owner keeps threads apart.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include <yoke/core/detail/clock.hpp>
#include <yoke/profiler/detail/notes.hpp>

#include "timeline.hpp"

namespace yoke::detail {

class journal {
 public:
  void add(stretch done);
  void add(device where, direction way, std::uint64_t bytes);
  void add(const part_note& part);
  void add(const choice_note& choice);
  void add(const pipe_note& pipe);

  [[nodiscard]] report figures() const;
  [[nodiscard]] const timeline& events() const noexcept { return timeline_; }

 private:
  struct by_listing {
    bool operator()(device a, device b) const noexcept { return is_listed_before(a, b); }
  };

  struct device_totals {
    device_report figures;
    std::deque<std::pair<double, double>> busy_lately;  // a GPU's, in order and apart
  };

  struct job_totals {
    std::map<device, share_report, by_listing> shares;
    std::vector<choice_report> choices;
  };

  struct pipe_totals {
    pipe_report figures;
    double core_seconds = 0;
    double thread_seconds = 0;
  };

  [[nodiscard]] job_totals& totals_of(std::string_view job);
  [[nodiscard]] device_report report_of(device where, const device_totals& totals, double seconds) const;

  double began_ = seconds_now();
  timeline timeline_;
  std::map<device, device_totals, by_listing> devices_;
  std::map<std::string, job_totals, std::less<>> jobs_;
  std::vector<pipe_totals> pipes_;
};

}  // namespace yoke::detail
