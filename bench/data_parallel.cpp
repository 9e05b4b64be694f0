// Data-parallel skeletons on resident data, in calls a second, beside Thrust, CUB, cuBLAS and plain CUDA.
#include <algorithm>
#include <cmath>
#include <random>
#include <stdexcept>

#include <yoke/yoke.hpp>

#include "cuda_peers.hpp"
#include "targets.hpp"

namespace yoke::bench {
namespace {

constexpr std::size_t floats = std::size_t{1} << 28;
constexpr int image_rows = 7648;
constexpr int image_columns = 15296;

// clang-format off
constexpr auto uniform = YOKE_FN((uint64_t i, uint64_t seed) { return (float)(rng_at(seed, i, 0).x >> 8) * 0x1p-24F; });
constexpr auto axpy = YOKE_FN((float a, float x, float y) { return a * x + y; });
constexpr auto squared = YOKE_FN((float v) { return v * v; });
constexpr auto sobel = YOKE_FN((neighbours<uint8_t> p) {
  const int across = p(-1, 1) + 2 * p(0, 1) + p(1, 1) - p(-1, -1) - 2 * p(0, -1) - p(1, -1);
  const int down = p(1, -1) + 2 * p(1, 0) + p(1, 1) - p(-1, -1) - 2 * p(-1, 0) - p(-1, 1);
  return (uint8_t)min((int)sqrt((float)(across * across + down * down)), 255);
});
// clang-format on

// The same random data for every device and peer. Each device makes its own.
struct workload {
  vector<float> x = map(uniform, indices(floats), 1);
  vector<float> y = map(uniform, indices(floats), 2);
  vector<float> result{vector<float>(floats)};
  matrix<std::uint8_t> image =
      map(YOKE_FN((uint64_t row, uint64_t column) { return rng_at(3, row, column).x % 64; }),
          indices(image_rows, image_columns));
  matrix<std::uint8_t> edges{image_rows, image_columns};
};

template <class Elements>
auto* reading(const Elements& values) {
  return values.read(this_device()).data();
}

template <class Elements>
auto* writing(Elements& values) {
  return values.write(this_device()).data();
}

// One way to do one task. `prepare` returns what is timed, which returns any result that is a number;
// `digest` sums up a result that is an array.
struct contender {
  std::string name;
  std::string device;
  std::function<std::function<double()>(workload&)> prepare;
};

using digest = std::function<double(const workload&)>;

void add_task(const std::string& task, const digest& digest_of, const std::vector<contender>& contenders) {
  static std::map<std::string, workload> workloads;
  const auto first_answer = std::make_shared<std::optional<double>>();
  for (const contender& each : contenders) {
    if (each.device.empty()) continue;
    add_measurement(task + "/" + each.name, [=] {
      const on scope(each.device);
      workload& data = workloads[each.device];
      data.result = data.x * 0.F;
      data.edges = data.image * 0;
      const std::function<double()> call = each.prepare(data);
      double answer = call();
      std::vector<double> times(15);
      for (double& seconds : times) seconds = seconds_of([&] { answer = call(); });

      if (digest_of) answer = digest_of(data);
      const double expected = first_answer->value_or(answer);
      *first_answer = expected;
      if (!(std::abs(answer - expected) < 1e-4 * std::abs(expected)))
        throw std::runtime_error(task + ": the results differ\n");
      std::ranges::sort(times);
      return 1 / times[times.size() / 2];
    });
  }
}

// Work that gives no number returns 0, before the device has finished, and so is followed by a wait.
template <class Work>
contender ours(const std::string& name, const std::string& device, Work work) {
  return {name, device, [work](workload& data) {
            return [work, &data] {
              const double answer = work(data);
              if (answer == 0) this_device().wait();
              return answer;
            };
          }};
}

// A peer gets its pointers outside the timing.
struct pointers {
  const float* x;
  const float* y;
  float* result;
  const std::uint8_t* image;
  std::uint8_t* edges;
};

template <class Work>
contender peer(const std::string& name, const std::string& device, Work work) {
  return {name, device, [work](workload& data) {
            const pointers at{reading(data.x), reading(data.y), writing(data.result), reading(data.image),
                              writing(data.edges)};
            return [work, at] { return static_cast<double>(work(at)); };
          }};
}

std::string first_gpu(backend wanted) {
  for (const device each : devices()) {
    if (each.info().is_gpu && each.info().backend == wanted) return each.name();
  }
  return "";
}

void add_arithmetic(const std::string& cuda, const std::string& opencl) {
  const digest total = [](const workload& data) { return reduce(data.result, 0.0, plus); };
  const auto saxpy = [](workload& data) { return data.result = map(axpy, 2.F, data.x, data.y), 0.0; };
  const auto sum = [](workload& data) { return reduce(data.x, 0, plus); };
  add_task("saxpy", total,
           {ours("cuda", cuda, saxpy), ours("opencl", opencl, saxpy), peer("peer", cuda, [](pointers at) {
              return peers::thrust_saxpy(2, at.x, at.y, at.result, floats), 0;
            })});
  add_task("sum", {},
           {ours("cuda", cuda, sum), ours("opencl", opencl, sum),
            peer("peer", cuda, [](pointers at) { return peers::cub_sum(at.x, floats); })});
  add_task("dot", {},
           {ours("cuda", cuda, [](workload& data) { return reduce(data.x * data.y, 0, plus); }),
            peer("peer", cuda, [](pointers at) { return peers::cublas_dot(at.x, at.y, floats); })});
  add_task(
      "scan", total,
      {ours("cuda", cuda, [](workload& data) { return data.result = inclusive_scan(data.x, plus), 0.0; }),
       peer("peer", cuda, [](pointers at) { return peers::cub_scan(at.x, at.result, floats), 0; })});
  add_task(
      "chain", {},
      {ours("cuda", cuda,
            [](workload& data) {
              return reduce((map(squared, map(axpy, 2.F, data.x, 1.F)) - 3.F) * 0.5F, 0, plus);
            }),
       peer("calls", cuda, [](pointers at) { return peers::thrust_chain_by_calls(at.x, at.result, floats); }),
       peer("peer", cuda, [](pointers at) { return peers::thrust_chain_fused(at.x, floats); })});
  add_task("small sum", {},
           {ours("cuda", cuda, [](workload& data) { return reduce(data.x.slice(0, 1000), 0, plus); }),
            peer("peer", cuda, [](pointers at) { return peers::thrust_sum(at.x, 1000); })});
}

void add_stencil_and_upload(const std::string& cuda, const std::string& opencl) {
  const auto edges = [](workload& data) {
    return data.edges = map_overlap(sobel, data.image, 1, edge::nearest), 0.0;
  };
  add_task("sobel", [](const workload& data) { return reduce(data.edges, 0.0, plus); },
           {ours("cuda", cuda, edges), ours("opencl", opencl, edges), peer("peer", cuda, [](pointers at) {
              return peers::sobel_a_pixel_a_thread(at.image, at.edges, image_rows, image_columns), 0;
            })});

  static const auto pageable = []() -> const std::vector<float>& {
    static const std::vector<float> values = [] {
      std::vector<float> made(floats);
      const on cores("cpu");
      wrap(made) = map(uniform, indices(floats), 4);
      return made;
    }();
    return values;
  };
  const contender staged{
      "cuda", cuda, [](workload& data) {
        data.result = wrap(pageable());
        return [&data] {
          static_cast<void>(data.result.write());  // so that the device's copy is out of date
          static_cast<void>(data.result.read(this_device()));
          return 0.0;
        };
      }};
  add_task("upload", [](const workload& data) { return reduce(data.result, 0.0, plus); },
           {staged, peer("peer", cuda, [](pointers at) {
              return peers::memcpy_to_device(pageable().data(), at.result, floats), 0;
            })});
}

}  // namespace

std::vector<target> add_data_parallel() {
  using enum target::sense;
  add_arithmetic(first_gpu(backend::cuda), first_gpu(backend::opencl));
  add_stencil_and_upload(first_gpu(backend::cuda), first_gpu(backend::opencl));
  const auto against_peer = [](const std::string& label, const std::string& task, double bound) {
    return target{label, task + "/cuda", {task + "/peer"}, at_least, bound};
  };
  const auto through_opencl = [](const std::string& task) {
    return target{
        task + " through OpenCL, against our CUDA", task + "/opencl", {task + "/cuda"}, at_least, 0.9};
  };
  return {
      against_peer("saxpy, against Thrust", "saxpy", 0.97),
      against_peer("sum, against CUB", "sum", 0.97),
      against_peer("dot, against cuBLAS", "dot", 0.97),
      against_peer("inclusive scan, against CUB", "scan", 0.9),
      {"four maps into a reduce, against Thrust call by call", "chain/cuda", {"chain/calls"}, at_least, 3},
      against_peer("the same, against Thrust fused by hand", "chain", 0.97),
      against_peer("sum of 1,000 floats, against thrust::reduce", "small sum", 3),
      against_peer("Sobel, against CUDA with a pixel a thread", "sobel", 2.5),
      against_peer("upload of 1 GiB of pageable memory, against cudaMemcpy", "upload", 3),
      through_opencl("saxpy"),
      through_opencl("sum"),
      through_opencl("sobel")};
}

}  // namespace yoke::bench
