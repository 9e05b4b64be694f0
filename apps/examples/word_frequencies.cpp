// The commonest words of a file of any size, in memory that grows only with its vocabulary.
// Usage: yoke_example_word_frequencies [FILE]; with none, it makes up a text and checks itself.
#include <cctype>
#include <fstream>
#include <map>
#include <sstream>
#include <string>
#include <unordered_map>

#include <yoke/yoke.hpp>

#include "compare.hpp"

namespace {

using counts = std::unordered_map<std::string, long>;

// About 64 KiB, which ends between two words.
struct passage {
  std::string text;

  friend std::istream& operator>>(std::istream& from, passage& into) {
    into.text.resize(1 << 16);
    into.text.resize(static_cast<std::size_t>(from.read(into.text.data(), 1 << 16).gcount()));
    for (char letter = 0; from.get(letter) && std::isspace(static_cast<unsigned char>(letter)) == 0;)
      into.text += letter;
    if (!into.text.empty() && !from.bad()) from.clear();
    return from;
  }
};

// Bytes beyond ASCII count as letters, so words in UTF-8 stay whole.
counts count_words(const passage& own) {
  counts found;
  std::string word;
  for (const char letter : own.text + ' ') {
    const auto code = static_cast<unsigned char>(letter);
    if (std::isalpha(code) != 0 || code > 127) {
      word += static_cast<char>(std::tolower(code));
    } else if (!word.empty()) {
      ++found[std::exchange(word, {})];
    }
  }
  return found;
}

counts frequencies(std::istream& text) {
  const auto add = [](counts& all, const counts& more) {
    for (const auto& [word, count] : more) all[word] += count;
  };
  return yoke::run(yoke::pipe(yoke::farm(count_words).unordered(), yoke::fold(counts(), add)),
                   std::views::istream<passage>(text))
      .front();
}

int print_commonest(const char* path) {
  std::ifstream file(path, std::ios::binary);
  std::multimap<long, std::string, std::greater<>> ranked;
  for (const auto& [word, count] : frequencies(file)) ranked.emplace(count, word);
  if (!file.is_open() || file.bad()) return std::cerr << "cannot read " << path << '\n', 1;
  for (const auto& [count, word] : ranked | std::views::take(20)) std::cout << count << '\t' << word << '\n';
  return 0;
}

}  // namespace

int main(int count, char** words) {
  if (count > 1) return print_commonest(words[1]);
  std::stringstream text;
  std::map<std::string, long> plain;
  for (const int number : example::random_values<int>(200'000, 0, 26 * 26)) {
    const std::string word{static_cast<char>('a' + number / 26), static_cast<char>('a' + number % 26)};
    text << word << (++plain[word] % 9 == 0 ? ".\n" : " ");
  }
  const counts found = frequencies(text);
  const std::map<std::string, long> ours(found.begin(), found.end());
  return example::compare("each word's count", ours | std::views::values, plain | std::views::values, 0);
}
