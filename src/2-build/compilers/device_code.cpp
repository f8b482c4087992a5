// The front end writes device code as plain C, with mangled names and every template instantiated. Most of it
// is left over from host code and from unused headers. This follows names, from the functions of the PTX.
// A variable that none of them uses is left to the PTX, which has all of its bytes.
// Wherever a declaration is in doubt it is kept, which can only make two keys differ.

#include "compilers/device_code.hpp"

#include <algorithm>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "base/hash.hpp"
#include "compilers/c_tokens.hpp"

namespace relctl {
namespace {

using Names = std::vector<std::string_view>;

struct Declaration {
    std::string_view text;
    std::string_view marker;  // The line marker before it.
    std::string_view pragma;  // The last one before it.
    Names names;              // Those that it declares.
    bool is_function = false;
    bool is_reached = false;
};

bool is_tag_keyword(std::string_view token) {
    return token == "struct" || token == "union" || token == "enum";
}

bool is_keyword(std::string_view token) {
    static const std::unordered_set<std::string_view> keywords{
        "typedef", "static",   "extern",   "const",      "volatile",    "signed", "unsigned",
        "void",    "char",     "short",    "int",        "long",        "float",  "double",
        "_Bool",   "_Complex", "__int128", "__int128_t", "__uint128_t", "__asm",  "asm",
        "struct",  "union",    "enum",     "inline"};
    return keywords.contains(token) || (token.starts_with("__") && token.ends_with("__"));
}

class DeclarationReader {
public:
    explicit DeclarationReader(std::string_view text) : tokens_(text) {}

    // Nothing if the brackets do not match.
    std::optional<std::vector<Declaration>> read() {
        for (std::string_view token = tokens_.next(); !token.empty(); token = tokens_.next()) {
            if (token[0] == '#') {
                if (state_.start == nullptr) add_directive(token);
                continue;
            }
            if (state_.start == nullptr) state_.start = token.data();
            if (is_c_name(token)) add_name(token);
            if (token.size() == 1) add_mark(token);
            if (state_.braces < 0 || state_.brackets < 0) return std::nullopt;
            last_ = token;
        }
        if (state_.start != nullptr) return std::nullopt;
        return std::move(all_);
    }

private:
    // Of the declaration that is being read.
    struct State {
        const char* start = nullptr;
        Declaration declaration;
        int braces = 0;
        int brackets = 0;       // Round and square.
        std::string_view kind;  // `struct`, `union` or `enum`, while its tag or its body may follow.
        std::string_view tag;
        bool is_typedef = false;
        bool is_in_enum = false;
        bool is_in_value = false;
        bool has_parameters = false;
        bool follows_pointer = false;  // As in `int (*name)[4]`.
    };

    // Between declarations, conditions are empty and includes are the toolkit's.
    void add_directive(std::string_view line) {
        if (parse_line_marker(line)) {
            marker_ = line;
        } else if (!line.starts_with("#if") && !line.starts_with("#endif") && !line.starts_with("#include")) {
            pragma_ = line;
        }
    }

    void add_name(std::string_view name) {
        Names& names = state_.declaration.names;
        if (state_.declaration.is_function || (state_.kind == "enum" && last_ == ":")) return;
        if (state_.is_in_enum && (last_ == "{" || last_ == ",")) names.push_back(name);
        if (is_tag_keyword(name) && state_.brackets == 0) {
            state_.kind = name;
            state_.tag = {};
        }
        state_.is_typedef = state_.is_typedef || name == "typedef";
        if (is_keyword(name)) return;
        if (state_.brackets > 0 && (!std::exchange(state_.follows_pointer, false) || state_.has_parameters))
            return;
        if (!state_.kind.empty() && state_.tag.empty()) {
            state_.tag = name;
            return;
        }
        state_.kind = {};
        if (state_.braces > 0 || state_.is_in_value || types_.contains(name)) return;
        names.push_back(name);
        if (state_.is_typedef) types_.insert(name);
    }

    void add_mark(std::string_view mark) {
        const bool is_outermost = state_.braces == 0 && state_.brackets == 0;
        switch (mark[0]) {
            case '(':
            case '[':
                if (is_outermost && !state_.declaration.names.empty() &&
                    state_.declaration.names.back() == last_)
                    state_.has_parameters = mark == "(";
                ++state_.brackets;
                break;
            case ')':
            case ']':
                --state_.brackets;
                state_.follows_pointer = false;
                break;
            case '*':
                state_.follows_pointer = state_.follows_pointer || last_ == "(";
                state_.kind = {};
                break;
            case '=':
            case ',':
                if (!is_outermost) break;
                state_.is_in_value = mark == "=";
                state_.has_parameters = false;
                break;
            case '{':
                if (is_outermost && last_ == ")" && !state_.is_in_value && state_.kind.empty())
                    state_.declaration.is_function = true;
                state_.is_in_enum = state_.kind == "enum";
                declare_tag();
                ++state_.braces;
                break;
            case '}':
                state_.is_in_enum = false;
                if (--state_.braces == 0 && state_.declaration.is_function) end_declaration(mark);
                break;
            case ';':
                declare_tag();
                if (is_outermost) end_declaration(mark);
                break;
            default:
                break;
        }
    }

    void declare_tag() {
        if (!std::exchange(state_.kind, {}).empty() && !state_.tag.empty())
            state_.declaration.names.push_back(state_.tag);
    }

    void end_declaration(std::string_view last) {
        state_.declaration.text = {state_.start, last.data() + 1};
        state_.declaration.marker = marker_;
        state_.declaration.pragma = pragma_;
        all_.push_back(std::move(state_.declaration));
        state_ = {};
    }

    CTokens tokens_;
    State state_;
    std::string_view last_;
    std::string_view marker_;
    std::string_view pragma_;
    std::unordered_set<std::string_view> types_;
    std::vector<Declaration> all_;
};

class Reachability {
public:
    explicit Reachability(std::vector<Declaration>& all) {
        for (Declaration& each : all) {
            for (const std::string_view name : each.names) unreached_[name].push_back(&each);
            if (each.is_function) functions_.insert(each.names.begin(), each.names.end());
            // That line stands before each member function, used or not.
            if (each.names.empty() && each.text != R"(__asm__(".align 2");)") reach(each);
        }
    }

    // In the order in which they are reached, since unused code affects that of the text. Nothing if a kernel
    // was not found.
    std::optional<std::vector<const Declaration*>> follow_from(std::string_view ptx) {
        bool has_all = true;
        for_each_line(ptx, [&](std::string_view line) {
            if (!line.starts_with('.') || !(line.contains(".entry ") || line.contains(".func "))) return;
            reach_names_in(line);
            if (const std::size_t entry = line.find(".entry "); entry != std::string_view::npos)
                has_all = has_all && functions_.contains(CTokens(line.substr(entry + 7)).next());
        });
        // NOLINTNEXTLINE(modernize-loop-convert): the list grows.
        for (std::size_t index = 0; index < reached_.size(); ++index) reach_names_in(reached_[index]->text);
        return has_all ? std::optional(std::move(reached_)) : std::nullopt;
    }

private:
    void reach(Declaration& declaration) {
        if (!std::exchange(declaration.is_reached, true)) reached_.push_back(&declaration);
    }

    void reach_names_in(std::string_view text) {
        CTokens tokens(text);
        for (std::string_view token = tokens.next(); !token.empty(); token = tokens.next()) {
            if (!is_c_name(token)) continue;
            if (const auto found = unreached_.extract(token)) {
                for (Declaration* each : found.mapped()) reach(*each);
            }
        }
    }

    std::unordered_map<std::string_view, std::vector<Declaration*>> unreached_;
    std::unordered_set<std::string_view> functions_;
    std::vector<const Declaration*> reached_;
};

// The front end numbers these through the whole text, or names them by their line in it.
bool is_numbered_name(std::string_view name) {
    if (name.starts_with("__cuda_local_var_")) return true;
    return name.size() > 3 && (name.starts_with("__T") || name.starts_with("__C")) &&
           consists_of(name.substr(3), digits);
}

void widen(std::vector<SourceLines>& spans, const LineMarker& marker) {
    auto span = std::ranges::find(spans, marker.file, &SourceLines::file);
    if (span == spans.end()) span = spans.insert(span, {marker.file, marker.line, marker.line});
    span->first = std::min(span->first, marker.line);
    span->last = std::max(span->last, marker.line);
}

DeviceCode hash_declarations(const std::vector<const Declaration*>& declarations) {
    DeviceCode code;
    std::set<SourceLines> seen;
    Hasher whole;
    std::map<std::string_view, Hasher> by_file;
    std::unordered_map<std::string_view, std::size_t> numbers;
    std::string text;
    for (const Declaration* each : declarations) {
        const LineMarker start = parse_line_marker(each->marker).value_or(LineMarker());
        std::vector<SourceLines> spans{{start.file, start.line, start.line}};
        text = each->pragma;
        CTokens tokens(each->text);
        const char* last_end = nullptr;
        for (std::string_view token = tokens.next(); !token.empty(); token = tokens.next()) {
            if (const std::optional<LineMarker> marker = parse_line_marker(token)) {
                widen(spans, *marker);
                continue;
            }
            // `+ +` is not `++`. Elsewhere, spaces go by the lines of the source.
            const bool is_joined = std::exchange(last_end, token.data() + token.size()) == token.data();
            if (!is_joined || !consists_of(token, "+-&|<>=")) text += '\n';
            if (is_numbered_name(token)) {
                text.append("@").append(std::to_string(numbers.emplace(token, numbers.size()).first->second));
            } else {
                text += token;
            }
        }
        whole.add(as_bytes(text));
        by_file[start.file].add(as_bytes(text));
        for (const SourceLines& span : spans) {
            if (seen.insert(span).second) code.lines.push_back(span);
        }
    }
    code.hash = whole.hex();
    for (auto& [file, hasher] : by_file) {
        if (!file.empty()) code.hash_by_file.emplace(file, hasher.hex());
    }
    return code;
}

}  // namespace

std::optional<DeviceCode> reachable_device_code(std::string_view text, std::string_view ptx) {
    std::optional<std::vector<Declaration>> all = DeclarationReader(text).read();
    return all ? Reachability(*all).follow_from(ptx).transform(hash_declarations) : std::nullopt;
}

}  // namespace relctl
