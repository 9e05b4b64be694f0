// Loading libclang, and calling it.
#include "cc/libclang.hpp"

#include <algorithm>
#include <climits>

#include <dlfcn.h>
#include <fmt/format.h>

#include "common/data_error.hpp"

namespace yoke::apps::cc {
namespace {

void* clang_symbol(const char* name) {
  static void* const library = dlopen(YOKE_LIBCLANG_FILE, RTLD_LAZY);
  void* const found = library != nullptr ? dlsym(library, name) : nullptr;
  if (found == nullptr)
    throw data_error("cc",
                     "cannot load " YOKE_LIBCLANG_FILE ", which reads the C; install " YOKE_LIBCLANG_PACKAGE);
  return found;
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define YOKE_CLANG(name)                                                                               \
  ([] {                                                                                                \
    static const auto found = reinterpret_cast<decltype(&clang_##name)>(clang_symbol("clang_" #name)); \
    return found;                                                                                      \
  }())
// NOLINTEND(bugprone-macro-parentheses)

std::string taken(CXString text) {
  const char* const letters = YOKE_CLANG(getCString)(text);
  std::string copy = letters != nullptr ? letters : "";
  YOKE_CLANG(disposeString)(text);
  return copy;
}

std::optional<cursor> unless_null(CXCursor given) {
  return YOKE_CLANG(Cursor_isNull)(given) != 0 ? std::nullopt : std::optional(cursor(given));
}

unsigned offset_of(CXSourceLocation where) {
  unsigned offset = 0;
  YOKE_CLANG(getExpansionLocation)(where, nullptr, nullptr, nullptr, &offset);
  return offset;
}

std::string place_of(CXSourceLocation where) {
  CXString file{};
  unsigned line = 0;
  YOKE_CLANG(getPresumedLocation)(where, &file, &line, nullptr);
  return fmt::format("{}:{}", taken(file), line);
}

void walk_from(std::vector<cursor>& path,  // NOLINT(misc-no-recursion)
               const std::function<void(const std::vector<cursor>&)>& visit) {
  for (const cursor& each : path.back().children()) {
    path.push_back(each);
    visit(path);
    walk_from(path, visit);
    path.pop_back();
  }
}

}  // namespace

c_type::c_type(CXType given) : type_(YOKE_CLANG(getCanonicalType)(given)) {
  if (kind() == CXType_Enum)
    type_ = YOKE_CLANG(getCanonicalType)(
        YOKE_CLANG(getEnumDeclIntegerType)(YOKE_CLANG(getTypeDeclaration)(type_)));
}

bool c_type::is_array() const noexcept {
  return kind() == CXType_ConstantArray || kind() == CXType_IncompleteArray || kind() == CXType_VariableArray;
}

bool c_type::is_union() const { return is_record() && declaration().kind() == CXCursor_UnionDecl; }
bool c_type::is_const() const { return YOKE_CLANG(isConstQualifiedType)(type_) != 0; }
std::string c_type::spelling() const { return taken(YOKE_CLANG(getTypeSpelling)(type_)); }
std::int64_t c_type::size() const { return YOKE_CLANG(Type_getSizeOf)(type_); }
cursor c_type::declaration() const { return cursor(YOKE_CLANG(getTypeDeclaration)(type_)); }

c_type c_type::inner() const {
  return c_type(is_pointer() ? YOKE_CLANG(getPointeeType)(type_) : YOKE_CLANG(getArrayElementType)(type_));
}

std::vector<cursor> c_type::fields() const {
  std::vector<cursor> all;
  const auto add = [](CXCursor field, CXClientData list) {
    static_cast<std::vector<cursor>*>(list)->emplace_back(field);
    return CXVisit_Continue;
  };
  YOKE_CLANG(Type_visitFields)(type_, add, &all);
  return all;
}

std::size_t c_type::member_count() const {
  return is_record() ? fields().size() : static_cast<std::size_t>(YOKE_CLANG(getArraySize)(type_));
}

c_type c_type::member(std::size_t number) const { return is_record() ? fields().at(number).type() : inner(); }

bool cursor::is_expression() const { return YOKE_CLANG(isExpression)(kind()) != 0; }
std::string cursor::name() const { return taken(YOKE_CLANG(getCursorSpelling)(cursor_)); }
c_type cursor::type() const { return c_type(YOKE_CLANG(getCursorType)(cursor_)); }
std::string cursor::place() const { return place_of(YOKE_CLANG(getCursorLocation)(cursor_)); }

std::vector<cursor> cursor::children() const {
  std::vector<cursor> all;
  const auto add = [](CXCursor child, CXCursor /*parent*/, CXClientData list) {
    static_cast<std::vector<cursor>*>(list)->emplace_back(child);
    return CXChildVisit_Continue;
  };
  YOKE_CLANG(visitChildren)(cursor_, add, &all);
  return all;
}

void cursor::walk(const std::function<void(const std::vector<cursor>&)>& visit) const {
  std::vector<cursor> path{*this};
  walk_from(path, visit);
}

text_range cursor::range() const {
  const CXSourceRange all = YOKE_CLANG(getCursorExtent)(cursor_);
  return {offset_of(YOKE_CLANG(getRangeStart)(all)), offset_of(YOKE_CLANG(getRangeEnd)(all))};
}

bool cursor::is_in_system_header() const {
  return YOKE_CLANG(Location_isInSystemHeader)(YOKE_CLANG(getCursorLocation)(cursor_)) != 0;
}

std::vector<unsigned> cursor::offsets_of(std::string_view token) const {
  CXToken* tokens = nullptr;  // NOLINT(misc-const-correctness): libclang takes it as it is
  unsigned count = 0;
  YOKE_CLANG(tokenize)(unit(), YOKE_CLANG(getCursorExtent)(cursor_), &tokens, &count);
  std::vector<unsigned> offsets;
  for (unsigned i = 0; i < count; ++i) {
    if (taken(YOKE_CLANG(getTokenSpelling)(unit(), tokens[i])) == token)
      offsets.push_back(offset_of(YOKE_CLANG(getTokenLocation)(unit(), tokens[i])));
  }
  YOKE_CLANG(disposeTokens)(unit(), tokens, count);
  return offsets;
}

bool cursor::is_implicit_cast() const {
  if (kind() != CXCursor_UnexposedExpr) return false;
  const std::vector<cursor> inner = children();
  return inner.size() == 1 && inner.front().range() == range();
}

cursor cursor::bare() const {
  cursor inner = *this;
  while (inner.kind() == CXCursor_ParenExpr || inner.is_implicit_cast()) inner = inner.children().front();
  return inner;
}

std::string cursor::operator_spelling() const {
  if (kind() == CXCursor_UnaryOperator)
    return taken(YOKE_CLANG(getUnaryOperatorKindSpelling)(unary_operator()));
  return taken(YOKE_CLANG(getBinaryOperatorKindSpelling)(YOKE_CLANG(getCursorBinaryOperatorKind)(cursor_)));
}

CXUnaryOperatorKind cursor::unary_operator() const { return YOKE_CLANG(getCursorUnaryOperatorKind)(cursor_); }

std::optional<constant_value> cursor::evaluate() const {
  CXEvalResult result = YOKE_CLANG(Cursor_Evaluate)(cursor_);
  if (result == nullptr) return std::nullopt;
  std::optional<constant_value> value;
  const CXEvalResultKind sort = YOKE_CLANG(EvalResult_getKind)(result);
  if (sort == CXEval_Float) {
    value = YOKE_CLANG(EvalResult_getAsDouble)(result);
  } else if (sort == CXEval_Int && YOKE_CLANG(EvalResult_isUnsignedInt)(result) != 0) {
    value = std::uint64_t{YOKE_CLANG(EvalResult_getAsUnsigned)(result)};
  } else if (sort == CXEval_Int) {
    value = std::int64_t{YOKE_CLANG(EvalResult_getAsLongLong)(result)};
  }
  YOKE_CLANG(EvalResult_dispose)(result);
  return value;
}

cursor cursor::referenced() const { return cursor(YOKE_CLANG(getCursorReferenced)(cursor_)); }
cursor cursor::first_declaration() const { return cursor(YOKE_CLANG(getCanonicalCursor)(cursor_)); }
std::optional<cursor> cursor::definition() const {
  return unless_null(YOKE_CLANG(getCursorDefinition)(cursor_));
}

std::optional<cursor> cursor::initialiser() const {
  return unless_null(YOKE_CLANG(Cursor_getVarDeclInitializer)(cursor_));
}

bool cursor::is_external() const { return YOKE_CLANG(getCursorLinkage)(cursor_) == CXLinkage_External; }
bool cursor::has_static_storage() const { return YOKE_CLANG(Cursor_hasVarDeclGlobalStorage)(cursor_) == 1; }
bool cursor::is_declared_extern() const { return YOKE_CLANG(Cursor_hasVarDeclExternalStorage)(cursor_) == 1; }
bool cursor::is_bit_field() const { return YOKE_CLANG(Cursor_isBitField)(cursor_) != 0; }
std::int64_t cursor::field_offset() const { return YOKE_CLANG(Cursor_getOffsetOfField)(cursor_) / CHAR_BIT; }
c_type cursor::result_type() const { return c_type(YOKE_CLANG(getCursorResultType)(cursor_)); }
bool cursor::is_variadic() const { return YOKE_CLANG(Cursor_isVariadic)(cursor_) != 0; }
CXTranslationUnit cursor::unit() const { return YOKE_CLANG(Cursor_getTranslationUnit)(cursor_); }
bool cursor::operator==(const cursor& other) const {
  return YOKE_CLANG(equalCursors)(cursor_, other.cursor_) != 0;
}

std::vector<cursor> cursor::parameters() const {
  std::vector<cursor> all;
  const int count = YOKE_CLANG(Cursor_getNumArguments)(cursor_);
  all.reserve(static_cast<std::size_t>(std::max(count, 0)));
  for (int i = 0; i < count; ++i)
    all.emplace_back(YOKE_CLANG(Cursor_getArgument)(cursor_, static_cast<unsigned>(i)));
  return all;
}

void refuse(const cursor& where, std::string_view cause) { throw data_error(where.place(), cause); }

translation_unit::translation_unit(const std::string& file, const std::vector<std::string>& flags)
    : index_(YOKE_CLANG(createIndex)(0, 0), YOKE_CLANG(disposeIndex)) {
  std::vector<const char*> words;
  words.reserve(flags.size());
  for (const std::string& each : flags) words.push_back(each.c_str());
  CXTranslationUnit parsed = nullptr;
  if (YOKE_CLANG(parseTranslationUnit2)(index_.get(), file.c_str(), words.data(),
                                        static_cast<int>(words.size()), nullptr, 0,
                                        CXTranslationUnit_KeepGoing, &parsed) != CXError_Success)
    throw data_error("cc", fmt::format("libclang cannot read C with the flags {}", fmt::join(flags, " ")));
  unit_.reset(parsed, YOKE_CLANG(disposeTranslationUnit));

  for (unsigned i = 0; i < YOKE_CLANG(getNumDiagnostics)(parsed); ++i) {
    const std::shared_ptr<void> each(YOKE_CLANG(getDiagnostic)(parsed, i), YOKE_CLANG(disposeDiagnostic));
    if (YOKE_CLANG(getDiagnosticSeverity)(each.get()) < CXDiagnostic_Error) continue;
    const CXSourceLocation where = YOKE_CLANG(getDiagnosticLocation)(each.get());
    faults_.push_back({offset_of(where),
                       fmt::format("{}: libclang: {}", place_of(where),
                                   taken(YOKE_CLANG(getDiagnosticSpelling)(each.get()))),
                       YOKE_CLANG(Location_isInSystemHeader)(where) != 0});
  }
}

cursor translation_unit::root() const { return cursor(YOKE_CLANG(getTranslationUnitCursor)(unit_.get())); }

}  // namespace yoke::apps::cc

#undef YOKE_CLANG
