// A cache's files.
#include <yoke/core/detail/disk_cache.hpp>

#include "support/helpers.hpp"

namespace yoke::detail {
namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;

class cache : public ::testing::Test {
 protected:
  support::scratch_folder folder;
  disk_cache store{folder.path(), 1000};
};

TEST_F(cache, gives_back_any_bytes_and_nothing_for_another_key) {
  store.write("a", "two\nlines\0and a zero"s);
  EXPECT_EQ(store.read("a"), "two\nlines\0and a zero"s);
  EXPECT_EQ(store.read("b"), std::nullopt);
}

TEST_F(cache, ignores_an_entry_that_is_cut_short_scrambled_or_misnamed) {
  store.write("a", std::string(100, 'x'));
  const fs::path entry = folder.path() / "a.bin";
  fs::copy(entry, folder.path() / "b.bin");
  EXPECT_EQ(store.read("b"), std::nullopt);

  std::fstream(entry, std::ios::in | std::ios::out).seekp(60).put('y');
  EXPECT_EQ(store.read("a"), std::nullopt);

  store.write("a", std::string(100, 'x'));
  for (const std::uintmax_t size : {132U, 33U, 10U, 0U}) {
    fs::resize_file(entry, size);
    EXPECT_EQ(store.read("a"), std::nullopt) << size;
  }
}

TEST_F(cache, drops_the_entry_used_longest_ago_to_stay_within_its_bound) {
  const std::string binary(400, 'x');
  store.write("old", binary);
  store.write("new", binary);
  const auto now = fs::file_time_type::clock::now();
  fs::last_write_time(folder.path() / "old.bin", now - std::chrono::hours(2));
  fs::last_write_time(folder.path() / "new.bin", now - std::chrono::hours(1));
  ASSERT_EQ(store.read("old"), binary);

  store.write("third", binary);
  EXPECT_EQ(store.read("new"), std::nullopt);
  EXPECT_EQ(store.read("old"), binary);
  EXPECT_EQ(store.read("third"), binary);
}

TEST_F(cache, stores_nothing_and_throws_nothing_where_it_cannot_write) {
  const disk_cache blocked(fs::path(folder.write("file", "")) / "below", 1000);
  blocked.write("a", "binary");
  EXPECT_EQ(blocked.read("a"), std::nullopt);
}

TEST_F(cache, never_shows_half_of_what_another_is_writing) {
  const std::string first(300, '1');
  const std::string second(400, '2');
  const disk_cache roomy(folder.path(), 1 << 20);
  roomy.write("a", first);
  const std::jthread writer([&] {
    for (int i = 0; i < 200; ++i) roomy.write("a", i % 2 == 0 ? second : first);
  });
  for (int i = 0; i < 400; ++i) EXPECT_THAT(roomy.read("a"), ::testing::AnyOf(first, second));
}

}  // namespace
}  // namespace yoke::detail
