// Sorting the words. A flag that is not known here goes to the C compiler as it is.
#include "cc/command_line.hpp"

#include <algorithm>
#include <stdexcept>
#include <string_view>

#include <fmt/format.h>

namespace yoke::apps::cc {
namespace {

bool is_among(std::string_view word, std::initializer_list<std::string_view> choices) {
  return std::ranges::count(choices, word) != 0;
}

bool begins_as(std::string_view word, std::initializer_list<std::string_view> starts) {
  return std::ranges::any_of(starts, [&](std::string_view each) { return word.starts_with(each); });
}

bool takes_the_next_word(std::string_view flag) {
  return is_among(flag, {"-o",
                         "-I",
                         "-D",
                         "-U",
                         "-L",
                         "-l",
                         "-include",
                         "-imacros",
                         "-isystem",
                         "-iquote",
                         "-idirafter",
                         "-isysroot",
                         "-MF",
                         "-MT",
                         "-MQ",
                         "-Xlinker",
                         "-Xpreprocessor",
                         "-Xassembler",
                         "-u",
                         "-z",
                         "-T",
                         "-B",
                         "--param"});
}

bool changes_the_language(std::string_view flag) {
  return begins_as(flag, {"-std=", "-fpack-struct"}) ||
         is_among(flag, {"-ansi", "-fsigned-char", "-funsigned-char", "-fshort-enums", "-fms-extensions"});
}

}  // namespace

void command_line::take(std::span<const std::string> argument) {
  const std::string& word = argument.front();
  const auto add_to = [&](std::vector<std::string>& list) {
    list.insert(list.end(), argument.begin(), argument.end());
  };
  if (word.starts_with("-o")) {
    output = word == "-o" ? argument.back() : word.substr(2);
  } else if (word == "-c") {
    wanted = std::max(wanted, goal::objects);
  } else if (word == "-v") {
    is_verbose = true;
  } else if (is_among(word, {"-E", "-M", "-MM", "-fsyntax-only", "--version"})) {
    wanted = goal::other;
  } else if (word.starts_with("-M")) {
    add_to(dependency_flags);
  } else if (!word.starts_with('-') ||
             begins_as(word, {"-l", "-L", "-Wl,", "-Xlinker", "-shared", "-rdynamic"})) {
    if (!word.starts_with('-') && word.ends_with(".c")) sources.push_back(linked.size());
    add_to(linked);
  } else {
    add_to(flags);
    if (changes_the_language(word)) add_to(language_flags);
  }
}

command_line::command_line(std::span<const std::string> words) {
  while (!words.empty()) {
    const std::string& word = words.front();
    const std::size_t count = takes_the_next_word(word) ? 2 : 1;
    if (count > words.size())
      throw std::invalid_argument(fmt::format("cc: {} needs a value (see --help)", word));
    if (begins_as(word, {"-x", "@"}) ||
        is_among(word, {"-", "-S", "-m32", "-static", "-fsingle-precision-constant"}))
      throw std::invalid_argument(fmt::format("cc: {} is not supported (see --help)", word));
    take(words.first(count));
    words = words.subspan(count);
  }
  if (wanted == goal::other) return;
  if (wanted == goal::objects ? sources.empty() : linked.empty())
    throw std::invalid_argument("cc: give a C file (see --help)");
  if (wanted == goal::objects && output && sources.size() > 1)
    throw std::invalid_argument("cc: -o names one object, and -c is given several files");
}

bool command_line::is_whole_program() const {
  const auto is_of_the_c_library = [](const std::string& each) {
    return is_among(each, {"-lm", "-lc", "-lpthread"});
  };
  const auto others = static_cast<std::size_t>(std::ranges::count_if(linked, is_of_the_c_library));
  return wanted == goal::program && sources.size() + others == linked.size();
}

}  // namespace yoke::apps::cc
