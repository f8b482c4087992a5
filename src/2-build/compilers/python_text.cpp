#include "compilers/python_text.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "base/hash.hpp"
#include "base/paths.hpp"
#include "compilers/c_tokens.hpp"
#include "compilers/preprocessed.hpp"

namespace relctl {
namespace {

struct OpenFile {
    enum class Kind : std::uint8_t {
        other,
        python,  // Also what those headers include, which is the C library's.
        binding,
        torch_core  // It has Python's types only as names, since it is also built without Python.
    };

    Kind kind = Kind::other;
    std::string path;
};

OpenFile::Kind kind_of(const std::string& path) {
    using enum OpenFile::Kind;
    const std::string folder = folder_of(path);
    if (base_name(folder).starts_with("python3") && base_name(folder_of(folder)) == "include") return python;
    if (matches_any({"*/include/pybind11/*", "*/torch/include/torch/csrc/*"}, path)) return binding;
    return matches_any({"*/torch/include/c10/*", "*/torch/include/ATen/*"}, path) ? torch_core : other;
}

bool has_device_code(std::string_view text) {
    return std::ranges::any_of(
        std::array{"((device))", "((global))", "((constant))", "((shared))"},
        [&](const char* mark) { return search(text, mark) != std::string_view::npos; });
}

class PythonFilter {
public:
    std::optional<TextWithoutPython> filter(std::string_view text) {
        for (const TextPart& part : parts_of(text)) {
            follow(part.marker);
            if (!add(part.text)) return std::nullopt;
        }
        if (!has_python_) return std::nullopt;
        return TextWithoutPython{.hash = hasher_.hex(), .bindings = {bindings_.begin(), bindings_.end()}};
    }

private:
    using Kind = OpenFile::Kind;

    void follow(const LineMarker& marker) {
        if (marker.flags.starts_with(" 2") && open_.size() > 1) open_.pop_back();
        if (!marker.flags.starts_with(" 1")) return;
        const std::string path(marker.file);
        open_.push_back({open_.back().kind == Kind::python ? Kind::python : kind_of(path), path});
        has_python_ = has_python_ || open_.back().kind == Kind::python;
    }

    bool add(std::string_view part) {
        const Kind kind = open_.back().kind;
        if (has_python_ && (kind == Kind::python || kind == Kind::binding)) {
            if (kind == Kind::python) note_private_structs(part);
            if (kind == Kind::binding) bindings_.insert(open_.back().path);
            return !has_device_code(part);
        }
        hasher_.add(as_bytes(part));
        return !has_python_ || kind == Kind::torch_core || !names_python(part);
    }

    // Such as _typeobject. Python's other names are known by their form.
    void note_private_structs(std::string_view part) {
        CTokens tokens(part);
        for (std::string_view last, token = tokens.next(); !token.empty();
             last = token, token = tokens.next()) {
            if (last == "struct" && token.starts_with('_') && !token.starts_with("__"))
                structs_.insert(token);
        }
    }

    [[nodiscard]] bool names_python(std::string_view part) const {
        CTokens tokens(part);
        for (std::string_view last, token = tokens.next(); !token.empty();
             last = token, token = tokens.next()) {
            // Alone, `py` is more often a coordinate than pybind11's namespace.
            if ((last == "py" && token == ":") || (last == "namespace" && token == "py")) return true;
            if (!is_c_name(token)) continue;
            const std::string_view bare = trim(token, "_");
            if (bare.starts_with("Py") || bare.starts_with("PY") || bare.starts_with("THP") ||
                bare.starts_with("python") || bare == "pybind11" || structs_.contains(token))
                return true;
        }
        return false;
    }

    Hasher hasher_;
    std::vector<OpenFile> open_{OpenFile()};
    std::set<std::string> bindings_;
    std::set<std::string_view> structs_;
    bool has_python_ = false;
};

}  // namespace

std::optional<TextWithoutPython> text_without_python(std::string_view text) {
    return PythonFilter().filter(text);
}

}  // namespace relctl
