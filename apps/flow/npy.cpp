// NumPy's format: a magic word, a version, a Python dictionary and the bytes.
#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <ranges>

#include "common/data_error.hpp"
#include "common/input_file.hpp"
#include "common/text.hpp"
#include "flow/streams.hpp"

namespace yoke::apps::flow {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view npy_magic = "\x93NUMPY";
constexpr std::size_t most_bytes_of_npy = std::size_t{16} << 30;
constexpr std::array<std::string_view, std::variant_size_v<flow_stream>> npy_codes{
    "f4", "f8", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8"};

struct npy_header {
  flow_type type = flow_type::float32;
  bool is_big_endian = false;
  bool is_by_columns = false;
  std::vector<std::size_t> shape;
};

cell_error damaged_npy() { return cell_error{"the header of this .npy file is damaged"}; }

// What follows a key's colon, up to one of `ends`, and without blanks, quotes or an opening bracket.
std::string value_of(std::string_view dictionary, std::string_view key, std::string_view ends) {
  const std::size_t colon = dictionary.find(':', dictionary.find(key));
  if (colon == std::string_view::npos) throw damaged_npy();
  std::string value(dictionary.substr(colon + 1, dictionary.find_first_of(ends, colon) - colon - 1));
  std::erase_if(value,
                [](char letter) { return std::string_view(" '\"(").find(letter) != std::string_view::npos; });
  return value;
}

npy_header header_of(const input_file& file, const std::string& path) {
  const std::string start = read_up_to(8, file, path);
  if (!start.starts_with(npy_magic) || start.size() < 8)
    throw cell_error("this is not a .npy file; write one with numpy.save, or give text another name");
  std::uint32_t length = 0;
  read_up_to(start[npy_magic.size()] == 1 ? 2 : 4, file, path).copy(reinterpret_cast<char*>(&length), 4);
  const std::string dictionary = read_up_to(std::min(length, 1U << 20), file, path);
  if (dictionary.size() != length) throw damaged_npy();

  const std::string code = value_of(dictionary, "descr", ",}");
  const auto* known =
      std::ranges::find(npy_codes, code.ends_with("b1") ? "u1" : code.substr(code.empty() ? 0 : 1));
  if (known == npy_codes.end())
    throw cell_error(
        fmt::format("its dtype is {}; save it as integers, float32 or float64", in_quotes(code)));
  npy_header header{static_cast<flow_type>(known - npy_codes.begin()), code.starts_with('>'),
                    value_of(dictionary, "fortran_order", ",}") == "True"};
  const std::string sizes = value_of(dictionary, "shape", ")");
  for (const auto each : std::views::split(sizes, ',')) {
    const std::optional<std::size_t> size = number_from<std::size_t>({each.begin(), each.end()});
    if (!size && !each.empty()) throw damaged_npy();
    if (size) header.shape.push_back(*size);
  }
  return header;
}

// Where a file that is stored by columns has the element that comes at `index` row by row.
std::size_t place_by_columns(std::size_t index, const std::vector<std::size_t>& shape) {
  std::size_t place = 0;
  for (const std::size_t size : shape | std::views::reverse) {
    place = place * size + index % size;
    index /= size;
  }
  return place;
}

template <class Stored>
std::vector<Stored> elements_of(const npy_header& header, std::string_view data) {
  std::vector<Stored> values(data.size() / sizeof(Stored));
  for (std::size_t i = 0; i < values.size(); ++i) {
    std::array<char, sizeof(Stored)> own{};
    data.copy(own.data(), own.size(),
              own.size() * (header.is_by_columns ? place_by_columns(i, header.shape) : i));
    if (header.is_big_endian) std::ranges::reverse(own);
    values[i] = std::bit_cast<Stored>(own);
  }
  return values;
}

// Integers must stay exact. So must the digits of floating-point numbers that are all whole, as counts are.
flow_stream converted_to(flow_type type, flow_stream stored) {
  flow_stream wanted = make_flow_stream(type);
  if (wanted.index() == stored.index()) return stored;
  const auto convert = [&]<class T, class Stored>(std::vector<T>& to, const std::vector<Stored>& from) {
    const bool are_counts = std::ranges::all_of(
        from, [](long double each) { return each == std::trunc(each) && std::abs(each) < 0x1p53L; });
    for (const long double each : from) {
      const std::optional<T> own = converted<T>(each);
      if (!own || (std::integral<Stored> ? *own != each : are_counts && loses_digits<T>(each)))
        throw cell_error(fmt::format("element {} is {}, which does not fit the model's DataType, {}",
                                     to.size(), static_cast<Stored>(each), name_of(type)));
      to.push_back(*own);
    }
  };
  std::visit(convert, wanted, stored);
  return wanted;
}

}  // namespace

shaped_stream read_npy(const std::string& path, flow_type type, std::size_t size) try {
  const input_file file = open_input(path);
  const npy_header header = header_of(file, path);
  const long double count = std::accumulate(header.shape.begin(), header.shape.end(), 1.L, std::multiplies());
  if (const long double square = 4.L * size * size; size != 0 && count != size && count != square)
    throw cell_error(
        fmt::format("it has {:.0f} elements, and NumData asks for {}, or {:.0f}", count, size, square));
  flow_stream stored = make_flow_stream(header.type);
  const auto read = [&]<class Stored>(std::vector<Stored>& values) {
    if (count * sizeof(Stored) > most_bytes_of_npy) throw cell_error("its shape is over the limit of 16 GiB");
    const std::size_t bytes = static_cast<std::size_t>(count) * sizeof(Stored);
    const std::string data = read_up_to(bytes + 1, file, path);
    if (data.size() != bytes)
      throw cell_error(fmt::format("its data is not the {} bytes of its shape", bytes));
    values = elements_of<Stored>(header, data);
  };
  std::visit(read, stored);
  return {converted_to(type, std::move(stored)), header.shape};
} catch (const cell_error& fault) {
  throw data_error(path, fault.what());
}

std::string as_npy(const flow_stream& values, std::vector<std::size_t> shape) {
  constexpr std::size_t alignment = 64;
  const auto write = [&]<class T>(const std::vector<T>& all) {
    if (shape.empty()) shape = {all.size()};
    std::string dictionary = fmt::format("{{'descr': '<{}', 'fortran_order': False, 'shape': ({},), }}",
                                         npy_codes.at(values.index()), fmt::join(shape, ", "));
    dictionary.append(alignment - (dictionary.size() + 11) % alignment, ' ') += '\n';
    return fmt::format("{}\1{}{}{}{}", npy_magic, '\0', static_cast<char>(dictionary.size()),
                       static_cast<char>(dictionary.size() >> 8), dictionary)
        .append(reinterpret_cast<const char*>(all.data()), all.size() * sizeof(T));
  };
  return std::visit(write, values);
}

}  // namespace yoke::apps::flow
