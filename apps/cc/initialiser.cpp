// libclang shows a list as it was written, so this follows C's rules for the current object.
#include "cc/initialiser.hpp"

#include <algorithm>
#include <span>

namespace yoke::apps::cc {
namespace {

bool begins_with(const member_path& path, const member_path& start) {
  return path.size() >= start.size() && std::equal(start.begin(), start.end(), path.begin());
}

bool is_designated(const cursor& item) {
  return item.kind() == CXCursor_UnexposedExpr && item.type().kind() == CXType_Void;
}

member_path designated_member(const c_type& whole, const cursor& item) {
  if (!item.offsets_of("...").empty()) refuse(item, "designates a range of elements; give each one");
  const std::vector<cursor> parts = item.children();
  member_path path;
  for (const cursor& each : std::span(parts).first(parts.size() - 1)) {
    if (each.kind() == CXCursor_MemberRef) {
      std::ranges::copy(path_to_field(type_at(whole, path), each.referenced()), std::back_inserter(path));
    } else if (const std::optional<constant_value> index = each.evaluate()) {
      path.push_back(std::visit([](auto number) { return static_cast<std::size_t>(number); }, *index));
    }
  }
  return path;
}

// Otherwise braces were left out, and it is for the first member.
bool is_for_all_of(const c_type& type, const cursor& value) {
  if (type.is_record()) return value.type().is_record() && value.type().declaration() == type.declaration();
  return !type.is_aggregate() ||
         (value.bare().kind() == CXCursor_StringLiteral && !type.inner().is_aggregate());
}

// The path is empty after the last member.
void advance(const c_type& whole, member_path& path) {
  while (!path.empty()) {
    const std::size_t next = path.back() + 1;
    path.pop_back();
    if (const c_type around = type_at(whole, path); !around.is_union() && next < around.member_count()) {
      path.push_back(next);
      return;
    }
  }
}

}  // namespace

c_type type_at(c_type whole, const member_path& path) {
  for (const std::size_t each : path) whole = whole.member(each);
  return whole;
}

member_path path_to_field(const c_type& record, const cursor& field) {  // NOLINT(misc-no-recursion)
  const std::vector<cursor> fields = record.fields();
  for (std::size_t i = 0; i < fields.size(); ++i) {
    if (fields[i] == field) return {i};
  }
  for (std::size_t i = 0; i < fields.size(); ++i) {
    member_path inner = fields[i].type().is_record() ? path_to_field(fields[i].type(), field) : member_path();
    if (inner.empty()) continue;
    inner.insert(inner.begin(), i);
    return inner;
  }
  return {};
}

initialiser::initialiser(const c_type& whole, const cursor& given) { read(whole, {}, given); }

void initialiser::read(const c_type& type, const member_path& path,  // NOLINT(misc-no-recursion)
                       const cursor& given) {
  forget(path);
  if (given.kind() != CXCursor_InitListExpr) {
    values_.emplace(path, given);
    return;
  }
  const std::vector<cursor> items = given.children();
  if (!items.empty() && (!type.is_aggregate() || (type.is_array() && is_for_all_of(type, items.front())))) {
    read(type, path, items.front());
    return;
  }
  member_path next{0};
  for (cursor item : items) {
    if (is_designated(item)) {
      next = designated_member(type, item);
      item = item.children().back();
    }
    if (next.empty()) continue;  // an excess element, of which the C compiler warns
    while (item.kind() != CXCursor_InitListExpr && !is_for_all_of(type_at(type, next), item))
      next.push_back(0);
    member_path own = path;
    own.insert(own.end(), next.begin(), next.end());
    read(type_at(type, next), own, item);
    advance(type, next);
  }
}

void initialiser::forget(const member_path& path) {
  auto each = values_.lower_bound(path);
  while (each != values_.end() && begins_with(each->first, path)) each = values_.erase(each);
}

bool initialiser::reaches(const member_path& path) const {
  const auto found = values_.lower_bound(path);
  return found != values_.end() && begins_with(found->first, path);
}

std::size_t initialiser::member_of_union(const member_path& path) const {
  const auto found = values_.upper_bound(path);
  return found != values_.end() && begins_with(found->first, path) ? found->first[path.size()] : 0;
}

}  // namespace yoke::apps::cc
