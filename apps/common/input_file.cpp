// Reading a file's bytes, and decoding them.
#include "common/input_file.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <filesystem>
#include <system_error>
#include <utility>

#include "common/data_error.hpp"
#include "common/text.hpp"

namespace yoke::apps {

input_file open_input(const std::string& path) {
  input_file file(std::fopen(path.c_str(), "rb"), std::fclose);
  if (!file) throw data_error(path, std::generic_category().message(errno));
  return file;
}

std::string read_up_to(std::size_t count, const input_file& file, const std::string& path) {
  std::string bytes;
  std::array<char, 1 << 16> block{};
  while (bytes.size() < count && std::feof(file.get()) == 0) {
    bytes.append(block.data(),
                 std::fread(block.data(), 1, std::min(block.size(), count - bytes.size()), file.get()));
    if (std::ferror(file.get()) != 0) throw data_error(path, std::generic_category().message(errno));
  }
  return bytes;
}

std::string read_text(const std::string& path, const std::string& encoding) {
  constexpr std::size_t most = 256 << 20;
  std::error_code no_size;
  const bool is_too_large = std::filesystem::file_size(path, no_size) > most && !no_size;
  std::string text = is_too_large ? "" : read_up_to(most + 1, open_input(path), path);
  if (is_too_large || text.size() > most) throw data_error(path, "the file is over the limit of 256 MiB");
  if (!is_one_of(encoding, {"", "utf-8", "utf8"})) {
    auto [utf8, is_whole] = decode(std::move(text), encoding);
    if (!is_whole) {
      throw data_error(path, static_cast<std::size_t>(std::ranges::count(utf8, '\n')) + 1,
                       fmt::format("the text is not {}; give its encoding with --encoding", encoding));
    }
    text = std::move(utf8);
  }
  if (text.find('\0') != std::string::npos) {
    throw data_error(
        path,
        "this is not UTF-8 text; if it is a workbook, save as CSV, or else give --encoding (such as utf-16)");
  }
  return text;
}

}  // namespace yoke::apps
