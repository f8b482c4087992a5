#include "compilers/python_text.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <set>
#include <unordered_set>

#include "base/hash.hpp"
#include "base/paths.hpp"
#include "compilers/c_tokens.hpp"
#include "compilers/preprocessed.hpp"

namespace relctl {
namespace {

enum class HeaderKind : std::uint8_t {
    other,
    python,  // Also what those headers include, which is the C library's.
    pybind11,
    torch_binding,
    torch_core  // It has Python's types only as names, since it is also built without Python.
};

HeaderKind kind_of(const std::string& path) {
    using enum HeaderKind;
    const std::string folder = folder_of(path);
    if (base_name(folder).starts_with("python3") && base_name(folder_of(folder)) == "include") return python;
    if (base_name(path) == "pythoncapi_compat.h") return python;  // It adds what an older Python lacks.
    if (path.contains("/include/pybind11/")) return pybind11;
    if (path.contains("/torch/include/torch/csrc/")) return torch_binding;
    return matches_any({"*/torch/include/c10/*", "*/torch/include/ATen/*"}, path) ? torch_core : other;
}

bool has_device_code(std::string_view text) {
    return std::ranges::any_of(
        std::array{"((device))", "((global))", "((constant))", "((shared))"},
        [&](const char* mark) { return search(text, mark) != std::string_view::npos; });
}

// Reads declarations, which may come in several parts.
class Outline {
public:
    // Returns the text without the bodies of functions that can run only on the host, at run time.
    std::string read(std::string_view text) {
        std::string outline;
        CTokens tokens(text);
        for (std::string_view token = tokens.next(); !token.empty(); token = tokens.next()) {
            if (token[0] == '#') continue;
            follow(token);
            if (!body_depth_ || shapes_types_) outline.append(token) += ' ';
            // The second is a pointer to a function.
            if (is_c_name(token) && (depth_ == 0 || (depth_ == 1 && last_ == "*" && before_last_ == "(")))
                names.insert(token);
            before_last_ = std::exchange(last_, token);
        }
        return outline;
    }

    // Those outside all parameter lists, classes and functions: the ones that it declares, and more.
    std::unordered_set<std::string_view> names;

private:
    void follow(std::string_view token) {
        if (token == "namespace" || token == "enum" || token == "\"C\"") opens_scope_ = true;
        if (token == "(" || token == ";") opens_scope_ = false;
        if (!body_depth_) {
            if (token == "constexpr" || token == "consteval" || token == "auto" || token == "struct" ||
                token == "class")
                shapes_types_ = true;
            if (token == "{" && (last_ == ")" || last_ == "const")) body_depth_ = depth_;
            if (!body_depth_ && (token == "{" || token == ";")) shapes_types_ = false;
        }
        if (token == "(" || (token == "{" && (depth_ > 0 || !std::exchange(opens_scope_, false)))) ++depth_;
        if ((token != ")" && token != "}") || depth_ == 0) return;
        --depth_;
        if (depth_ == body_depth_) {
            body_depth_.reset();
            shapes_types_ = false;
        }
    }

    int depth_ = 0;
    bool opens_scope_ = false;
    bool shapes_types_ = false;  // The compiler may need the body: for a value, a return type or a layout.
    std::optional<int> body_depth_;
    std::string_view last_;
    std::string_view before_last_;
};

class PythonFilter {
public:
    std::optional<TextWithoutPython> filter(std::string_view text) {
        for (const TextPart& part : parts_of(text)) {
            follow(part.marker);
            if (!add(part)) return std::nullopt;
        }
        if (!has_python_) return std::nullopt;
        for (const std::string_view part : independent_) {
            CTokens tokens(part);
            for (std::string_view token = tokens.next(); !token.empty(); token = tokens.next()) {
                if (is_c_name(token)) declared_.names.erase(token);
            }
        }
        if (std::ranges::any_of(later_, std::bind_front(&PythonFilter::names_python, this)))
            return std::nullopt;
        return TextWithoutPython{.hash = hasher_.hex(), .bindings = {bindings_.begin(), bindings_.end()}};
    }

private:
    void follow(const LineMarker& marker) {
        if (marker.flags.starts_with(" 2") && open_.size() > 1) open_.pop_back();
        if (!marker.flags.starts_with(" 1")) return;
        open_.push_back(open_.back() == HeaderKind::python ? open_.back()
                                                           : kind_of(std::string(marker.file)));
        has_python_ = has_python_ || open_.back() == HeaderKind::python;
    }

    bool add(const TextPart& part) {
        using enum HeaderKind;
        const HeaderKind kind = open_.back();
        if (has_python_ && (kind == python || kind == pybind11)) {
            if (kind == pybind11) bindings_.emplace(part.marker.file);
            if (kind == python && part.marker.file.contains("/python")) declared_.read(part.text);
            return !has_device_code(part.text);
        }
        if (has_python_ && kind == torch_binding) {
            hasher_.add(as_bytes(declared_.read(part.text)));
            return !has_device_code(part.text);
        }
        hasher_.add(as_bytes(part.text));
        (has_python_ && kind != torch_core ? later_ : independent_).push_back(part.text);
        return true;
    }

    [[nodiscard]] bool names_python(std::string_view part) const {
        CTokens tokens(part);
        for (std::string_view last, token = tokens.next(); !token.empty();
             last = token, token = tokens.next()) {
            // Alone, `py` is more often a coordinate than pybind11's namespace.
            if (token == "py" && last != "namespace") continue;
            if ((last == "py" && token == ":") || token == "py" || token == "pybind11") return true;
            // torch declares some of these before Python does.
            if (token.starts_with("Py") || token.starts_with("_Py") || token == "_object" ||
                declared_.names.contains(token))
                return true;
        }
        return false;
    }

    Hasher hasher_;
    std::vector<HeaderKind> open_{HeaderKind::other};
    std::set<std::string> bindings_;
    Outline declared_;                           // By Python and by torch's bindings.
    std::vector<std::string_view> independent_;  // Text whose names are not theirs.
    std::vector<std::string_view> later_;        // Text that could use theirs.
    bool has_python_ = false;
};

}  // namespace

std::optional<TextWithoutPython> text_without_python(std::string_view text) {
    return PythonFilter().filter(text);
}

}  // namespace relctl
