// Writing types and constants.
#include "cc/portable_text.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <climits>
#include <cmath>

#include <fmt/format.h>

namespace yoke::apps::cc {
namespace {

constexpr std::int64_t most_constant_bytes = 65536;  // that every OpenCL device has

constexpr std::string_view constant_memory = R"(#ifdef __OPENCL_VERSION__
#define YOKE_C_CONSTANT __constant
#define YOKE_C_TABLE __constant
#else
#define YOKE_C_CONSTANT const
#define YOKE_C_TABLE static const
#endif)";

// A `_Bool` is a byte, since OpenCL C's cannot lie in a kernel's argument.
std::string number_name(const c_type& type, const cursor& user) {
  switch (type.kind()) {
    case CXType_Void: return "void";
    case CXType_Float: return "float";
    case CXType_Double: return "double";
    case CXType_Bool:
    case CXType_Char_U:
    case CXType_UChar:
    case CXType_UShort:
    case CXType_UInt:
    case CXType_ULong:
    case CXType_ULongLong: return fmt::format("uint{}_t", CHAR_BIT * type.size());
    case CXType_Char_S:
    case CXType_SChar:
    case CXType_Short:
    case CXType_Int:
    case CXType_Long:
    case CXType_LongLong: return fmt::format("int{}_t", CHAR_BIT * type.size());
    case CXType_FunctionProto:
    case CXType_FunctionNoProto: refuse(user, "uses a pointer to a function; call the function by its name");
    case CXType_VariableArray: refuse(user, "has an array whose length is not a constant");
    default: refuse(user, fmt::format("uses the type '{}', which devices lack", type.spelling()));
  }
}

// As every compiler lays the portable text out, which has no attributes.
std::int64_t alignment_of(const c_type& type) {  // NOLINT(misc-no-recursion)
  if (type.is_array()) return alignment_of(type.inner());
  if (!type.is_record()) return type.size();
  std::int64_t most = 1;
  for (const cursor& each : type.fields()) most = std::max(most, alignment_of(each.type()));
  return most;
}

std::int64_t rounded_up(std::int64_t size, std::int64_t multiple) {
  return (size + multiple - 1) / multiple * multiple;
}

// NVIDIA's OpenCL does not take NAN and INFINITY as constants.
std::string real_literal(double value, bool is_float) {
  if (std::isnan(value)) return "(0.0f / 0.0f)";
  if (std::isinf(value)) return value < 0 ? "(-1.0f / 0.0f)" : "(1.0f / 0.0f)";
  std::array<char, 32> digits{};
  std::to_chars(digits.begin(), digits.end(), std::abs(value), std::chars_format::hex);
  return fmt::format("{}0x{}{}", std::signbit(value) ? "-" : "", digits.data(), is_float ? "f" : "");
}

}  // namespace

std::string digest_of(std::string_view text) {
  std::uint64_t hash = 0xcbf29ce484222325;  // FNV-1a
  for (const char each : text) hash = (hash ^ static_cast<unsigned char>(each)) * 0x100000001b3;
  return fmt::format("{:016x}", hash);
}

bool holds_a_pointer(const c_type& type) {  // NOLINT(misc-no-recursion)
  if (type.is_array()) return holds_a_pointer(type.inner());
  if (!type.is_record()) return type.is_pointer();
  bool has_one = false;
  for (const cursor& each : type.fields()) has_one = has_one || holds_a_pointer(each.type());
  return has_one;
}

std::string selector_of(c_type whole, const member_path& path) {
  std::string text;
  for (const std::size_t each : path) {
    text += whole.is_record() ? fmt::format(".m{}", each) : fmt::format("[{}]", each);
    whole = whole.member(each);
  }
  return text;
}

std::string literal_of(const constant_value& value, const c_type& type, const cursor& user) {
  const auto as = [&]<class T>(T /*wanted*/) {
    return std::visit([](auto number) { return static_cast<T>(number); }, value);
  };
  const std::string name = number_name(type, user);
  if (type.is_real()) {
    const bool is_float = type.kind() == CXType_Float;
    return fmt::format("(({}){})", name, real_literal(is_float ? as(0.F) : as(0.0), is_float));
  }
  const std::uint64_t bits = type.kind() == CXType_Bool ? (as(false) ? 1 : 0)
                             : as(0.0) < 0              ? static_cast<std::uint64_t>(as(std::int64_t{}))
                                                        : as(std::uint64_t{});
  if (name == "int32_t" && bits <= INT32_MAX) return std::to_string(bits);
  return fmt::format("(({}){:#x}ul)", name, bits);
}

std::string constant_text(const cursor& expression, const c_type& type) {
  const std::optional<constant_value> value = expression.evaluate();
  if (!value) refuse(expression, "has an expression that devices cannot compute, and that is not a constant");
  return literal_of(*value, type, expression);
}

// As text, a string would need room for its end in C++, and OpenCL C would find trigraphs in it.
// libclang escapes a character with one letter, or with three octal digits.
std::vector<std::string> characters_of(const cursor& string, const c_type& array) {
  if (array.inner().size() != 1) refuse(string, "has a wide string");
  const std::string type = number_name(array.inner(), string);
  const std::string quoted = string.name();
  std::vector<std::string> all;
  for (std::size_t at = quoted.find('"') + 1, size = 0; at + 1 < quoted.size(); at += size) {
    size = quoted[at] != '\\' ? 1 : std::isdigit(quoted[at + 1]) != 0 ? 4 : 2;
    all.push_back(fmt::format("({})'{}{}'", type, quoted[at] == '\'' ? "\\" : "", quoted.substr(at, size)));
  }
  all.resize(array.member_count(), "0");
  return all;
}

std::string portable_text::add(std::string_view stem, std::string_view text) {
  std::string name = "yoke_c_";
  std::ranges::copy_if(stem, std::back_inserter(name),
                       [](unsigned char each) { return each == '_' || std::isalnum(each) != 0; });
  name += '_' + digest_of(text);
  if (!names_.insert(name).second) return name;
  text_ += fmt::format("#ifndef {0}_is_declared\n#define {0}_is_declared\n", name);
  for (const char each : text) each == own_name ? text_ += name : text_ += each;
  text_ += "\n#endif\n";
  return name;
}

std::string portable_text::qualifier_of(memory where) {
  if (where == memory::constant) add("constant_memory", constant_memory);
  return where == memory::array ? "YOKE_GLOBAL const " : where == memory::constant ? "YOKE_C_CONSTANT " : "";
}

// NOLINTBEGIN(misc-no-recursion)
std::string portable_text::declare(const c_type& type, const std::string& name, const cursor& user,
                                   memory points_into) {
  if (type.is_pointer()) return declare_pointer(type.inner(), name, user, points_into);
  if (type.kind() == CXType_ConstantArray)
    return declare(type.inner(), fmt::format("{}[{}]", name, type.member_count()), user);
  return (type.is_record() ? record(type, user).name : number_name(type, user)) + (name.empty() ? "" : " ") +
         name;
}

std::string portable_text::declare_pointer(const c_type& target, const std::string& name, const cursor& user,
                                           memory points_into) {
  return qualifier_of(points_into) +
         declare(target, target.is_array() ? "(*" + name + ")" : "*" + name, user);
}

std::string portable_text::declare_value(const c_type& type, const std::string& name, const cursor& user,
                                         memory points_into) {
  return type.is_pointer_or_array() ? declare_pointer(type.inner(), name, user, points_into)
                                    : declare(type, name, user);
}

// Padding that an attribute has asked for becomes a member.
const portable_text::record_text& portable_text::record(const c_type& type, const cursor& user) {
  const cursor declared = type.declaration();
  if (const auto found = std::ranges::find(records_, declared, &record_text::declared);
      found != records_.end())
    return *found;
  if (type.size() <= 0 || std::ranges::count(open_records_, declared) != 0)
    refuse(user, fmt::format("uses '{}', which is incomplete, empty or points to itself", type.spelling()));
  open_records_.push_back(declared);

  record_text made{declared, {}};
  std::string members;
  std::int64_t end = 0;
  const auto pad_to = [&](std::int64_t offset, std::int64_t alignment) {
    if (offset % alignment != 0) refuse(user, fmt::format("uses '{}', which is packed", type.spelling()));
    const bool is_needed = offset > rounded_up(end, alignment);
    if (is_needed)
      members +=
          fmt::format("uint8_t pad{}[{}]; ", made.is_padded.size(), offset - (type.is_union() ? 0 : end));
    made.is_padded.push_back(is_needed);
  };
  for (const cursor& each : type.fields()) {
    if (each.is_bit_field()) refuse(each, "has a bit-field, which OpenCL C lacks");
    const std::string text = declare(each.type(), fmt::format("m{}", made.is_padded.size()), each);
    pad_to(each.field_offset(), alignment_of(each.type()));
    members += text + "; ";
    end = std::max(end, each.field_offset() + each.type().size());
  }
  pad_to(type.size(), alignment_of(type));
  if (!made.is_padded.back() && !type.is_union() && end < type.size())
    members += fmt::format("YOKE_DETAIL_TAIL({}) ", type.size() - end);
  open_records_.pop_back();
  made.name = add(
      "type", fmt::format("typedef {} {{ {}}} {};", type.is_union() ? "union" : "struct", members, own_name));
  return records_.emplace_back(std::move(made));
}

// With all braces, and no designators, which C++ lacks.
std::string portable_text::constant_at(const initialiser* given, const c_type& type, member_path& path,
                                       const cursor& user) {
  if (given == nullptr || !given->reaches(path)) return type.is_aggregate() ? "{0}" : "0";
  if (const auto found = given->values().find(path); found != given->values().end()) {
    const cursor value = found->second.bare();
    if (type.is_array()) return fmt::format("{{{}}}", fmt::join(characters_of(value, type), ", "));
    if (!type.is_record()) return constant_text(found->second, type);
    if (value.kind() != CXCursor_CompoundLiteralExpr)
      refuse(value, "gives a constant a value that is not a list");
    const initialiser inner(type, value.children().back());
    member_path start;
    return constant_at(&inner, type, start, user);
  }
  if (type.is_union() && given->member_of_union(path) != 0)
    refuse(user, "is a constant that gives a union another member than its first");
  const std::vector<bool> is_padded = type.is_record() ? record(type, user).is_padded : std::vector<bool>();
  std::vector<std::string> members;
  for (std::size_t i = 0; i < (type.is_union() ? 1 : type.member_count()); ++i) {
    if (type.is_record() && is_padded[i]) members.emplace_back("{0}");
    path.push_back(i);
    members.push_back(constant_at(given, type.member(i), path, user));
    path.pop_back();
  }
  return fmt::format("{{{}}}", fmt::join(members, ", "));
}
// NOLINTEND(misc-no-recursion)

std::string portable_text::add_constant(const cursor& definition) {
  const c_type type = definition.type();
  if (holds_a_pointer(type))
    refuse(definition, fmt::format("'{}' holds an address on the host", definition.name()));
  if (type.size() > most_constant_bytes)
    refuse(definition, fmt::format("'{}' is a constant of over 64 KiB; wrap it, and give the array to mapls",
                                   definition.name()));
  add("constant_memory", constant_memory);
  const std::string declared = declare(type, {own_name}, definition);
  const bool is_string = definition.kind() == CXCursor_StringLiteral;
  std::optional<initialiser> given;
  if (const std::optional<cursor> written = is_string ? definition : definition.initialiser())
    given.emplace(type, *written);
  member_path path;
  return add(is_string ? "string" : definition.name(),
             fmt::format("YOKE_C_TABLE {} = {};", declared,
                         constant_at(given ? &*given : nullptr, type, path, definition)));
}

}  // namespace yoke::apps::cc
