#include "gpu/arch_parser.hpp"

#include <algorithm>
#include <fmt/format.h>

namespace relctl {
namespace {

constexpr std::string_view separators = " \t\r\n;,";

// The lists that torch gives its names, as in torch.utils.cpp_extension.
const std::map<std::string, std::string>& torch_names() {
    static const std::map<std::string, std::string> names{
        {"kepler+tesla", "3.7"},     {"kepler", "3.5+ptx"},
        {"maxwell+tegra", "5.3"},    {"maxwell", "5.0;5.2+ptx"},
        {"pascal", "6.0;6.1+ptx"},   {"volta+tegra", "7.2"},
        {"volta", "7.0+ptx"},        {"turing", "7.5+ptx"},
        {"ampere+tegra", "8.7"},     {"ampere", "8.0;8.6+ptx"},
        {"ada", "8.9+ptx"},          {"hopper", "9.0+ptx"},
        {"blackwell+tegra", "11.0"}, {"blackwell", "10.0;10.3;12.0;12.1+ptx"},
        {"rubin", "10.7+ptx"}};
    return names;
}

[[noreturn]] void unknown_word(const std::string& word) {
    throw BadArchs(
        fmt::format("`{}` is not an arch", word), word,
        "write 8.0;9.0+PTX (torch), 80-real;90 (CMake), sm_80;compute_90 (rules_cuda) or -gencode flags");
}

Dialect dialect_of(const std::string& word) {
    const std::string text = lower(word);
    if (text == "native" || text == "auto" || text.ends_with("=native")) {
        throw BadArchs(fmt::format("`{}` depends on the GPU of the machine that builds", word), word,
                       "list the archs, or leave `archs` out to get the recommended list");
    }
    if (text.starts_with('-')) return Dialect::nvcc;
    if (text.starts_with("sm_") || text.starts_with("compute_") || text.starts_with("lto_")) {
        return Dialect::rules_cuda;
    }
    if (text.contains('.') || torch_names().contains(replace_all(text, "+ptx", ""))) return Dialect::torch;
    if (text.starts_with("all") || digits.contains(text.substr(0, 1))) return Dialect::cmake;
    unknown_word(word);
}

class Parser {
public:
    explicit Parser(const Toolkit& toolkit) : toolkit_(toolkit) {}

    ParsedArchs parse(std::string_view text) {
        // "9.0 +PTX" is one entry.
        const std::string joined = replace_all(replace_all(text, " +", "+"), "+ ", "+");
        const Strings words = split(joined, separators);
        if (words.empty()) {
            throw BadArchs("the arch list is empty", "", "leave `archs` out to get the recommended list");
        }
        result_.dialect = dialect_of(words[0]);
        if (result_.dialect == Dialect::nvcc) {
            nvcc_flags(split(replace_all(replace_all(joined, ", ", ","), ";", " ")));
        } else {
            for (const std::string& word : words) require_same_dialect(words[0], word);
            if (result_.dialect == Dialect::rules_cuda) rules_cuda_entries(joined);
            for (const std::string& word : words) {
                if (result_.dialect == Dialect::torch) torch_word(word, lower(word));
                if (result_.dialect == Dialect::cmake) cmake_word(word);
            }
        }
        refuse_conflicts();
        return std::move(result_);
    }

private:
    void require_same_dialect(const std::string& first, const std::string& word) const {
        if (dialect_of(word) == result_.dialect) return;
        throw BadArchs(fmt::format("the arch list mixes two notations: `{}` is {}'s and `{}` is {}'s", first,
                                   dialect_name(result_.dialect), word, dialect_name(dialect_of(word))),
                       word, "keep to one: they disagree on whether a plain number includes PTX");
    }

    void add(Arch stage, Target target, const std::string& word) {
        // nvcc turns the PTX of a family into a cubin for that family, however the cubin is spelt.
        if (stage.suffix == ArchSuffix::family && target.kind == CodeKind::cubin &&
            target.arch.suffix == ArchSuffix::plain) {
            target.arch.suffix = ArchSuffix::family;
        }
        const bool reachable =
            target.kind != CodeKind::cubin || stage.suffix == ArchSuffix::exact
                ? target.arch == stage
                : target.arch.number >= stage.number &&
                      (stage.suffix == ArchSuffix::plain || target.arch.number / 10 == stage.number / 10);
        if (!reachable) {
            throw BadArchs(fmt::format("{} cannot be made from compute_{}", target.text(), stage.text()),
                           word, fmt::format("make it from its own PTX, compute_{}", target.arch.text()));
        }
        result_.list.stages[stage].insert(target);
        result_.spelling.emplace(target, word);
    }

    void add_own(Arch arch, CodeKind kind, const std::string& word) {
        add(arch, {.kind = kind, .arch = arch}, word);
    }

    void torch_word(const std::string& word, std::string text) {
        const bool with_ptx = text.ends_with("+ptx");
        if (with_ptx) text.resize(text.size() - 4);
        if (const auto name = torch_names().find(text); name != torch_names().end()) {
            const bool add_ptx = with_ptx && !name->second.ends_with("+ptx");
            for (const std::string& part : split(name->second + (add_ptx ? "+ptx" : ""), ";")) {
                torch_word(word, part);
            }
            return;
        }
        const std::optional<Arch> arch = Arch::parse(text);
        if (!arch) unknown_word(word);
        add_own(*arch, CodeKind::cubin, word);
        if (with_ptx) add_own(*arch, CodeKind::ptx, word);
    }

    // As in nvcc: every plain cubin, or each major's first, and PTX for the newest major.
    void add_all(bool majors_only, const std::string& word) {
        std::vector<Arch> archs;
        for (const std::string& text : toolkit_.archs) {
            if (const auto arch = Arch::parse(text); arch && arch->suffix == ArchSuffix::plain) {
                archs.push_back(*arch);
            }
        }
        if (archs.empty()) unknown_word(word);
        std::ranges::sort(archs);
        for (const Arch& arch : archs) {
            if (!majors_only || arch.number % 10 == 0 || arch == archs.front()) {
                add_own(arch, CodeKind::cubin, word);
            }
        }
        add_own({.number = archs.back().number / 10 * 10}, CodeKind::ptx, word);
    }

    void cmake_word(const std::string& word) {
        const auto [number, form] = split_once(lower(word), "-");
        if (number == "all" && (form.empty() || form == "major")) {
            add_all(!form.empty(), word);
            return;
        }
        const std::optional<Arch> arch = Arch::parse(number);
        if (!arch || !std::ranges::contains(Strings{"", "real", "virtual"}, form)) unknown_word(word);
        if (form != "virtual") add_own(*arch, CodeKind::cubin, word);
        if (form != "real") add_own(*arch, CodeKind::ptx, word);
    }

    static Target target_of(const std::string& word) {
        const std::optional<Target> target = Target::parse(lower(word));
        if (!target) unknown_word(word);
        return *target;
    }

    static Arch stage_of(const std::string& word) {
        const Target target = target_of(word);
        if (target.kind == CodeKind::ptx) return target.arch;
        throw BadArchs(
            fmt::format("the arch to compile for must be a virtual one, such as compute_90, not `{}`", word),
            word, fmt::format("write compute_{}", target.arch.text()));
    }

    // A stage reaches to the next `;`, or to a space that follows no comma.
    void rules_cuda_entries(const std::string& text) {
        for (const std::string& entry :
             split(replace_all(replace_all(text, ", ", ","), ": ", ":"), " \t\r\n;")) {
            std::optional<Arch> stage;
            for (std::string word : split(entry, ",")) {
                if (word.contains(':')) {
                    stage = stage_of(split_once(word, ":").first);
                    if (word.ends_with(':')) unknown_word(word);
                    word = split_once(word, ":").second;
                }
                const Target target = target_of(word);
                add(stage.value_or(target.arch), target, word);
            }
        }
    }

    void add_codes(Arch stage, const std::string& codes) {
        const Strings words = split(codes, ",[]\"'\\");
        if (words.empty()) unknown_word(codes);
        for (const std::string& word : words) add(stage, target_of(word), word);
    }

    void gencode(const std::string& value) {
        const auto [arch, codes] = split_once(trim(value, "\"',"), ",code=");
        if (!arch.starts_with("arch=") || codes.empty()) {
            throw BadArchs(
                fmt::format("`{}` is not a -gencode value", value), value,
                "write -gencode arch=compute_90,code=[sm_90,compute_90], quoted if it is in a [list]");
        }
        add_codes(stage_of(arch.substr(5)), codes);
    }

    // -arch=sm_90 stands for its cubin and PTX; -arch=sm_90a brings the plain PTX too.
    void arch_shorthand(const std::string& value) {
        if (value == "all" || value == "all-major") {
            add_all(value != "all", value);
            return;
        }
        const Target target = target_of(value);
        add_own(target.arch, target.kind, value);
        if (target.kind == CodeKind::lto) return;
        add_own(target.arch, CodeKind::ptx, value);
        add_own({.number = target.arch.number}, CodeKind::ptx, value);
    }

    void nvcc_flags(const Strings& words) {
        Strings archs;
        std::string codes;
        for (std::size_t i = 0; i < words.size(); ++i) {
            require_same_dialect(words[0], words[i]);
            auto [flag, value] = split_once(words[i], "=");
            if (value.empty() && i + 1 < words.size()) value = words[++i];
            if (flag == "-gencode" || flag == "--generate-code") {
                gencode(value);
            } else if (flag == "-arch" || flag == "--gpu-architecture") {
                archs.push_back(value);
            } else if (flag == "-code" || flag == "--gpu-code") {
                codes += "," + value;
            } else {
                unknown_word(flag);
            }
        }
        if (archs.size() > 1 || (archs.empty() && !codes.empty())) {
            throw BadArchs("nvcc takes exactly one -arch, with or without -code", "-",
                           "use -gencode for several archs");
        }
        if (!archs.empty() && codes.empty()) arch_shorthand(archs[0]);
        if (!archs.empty() && !codes.empty()) add_codes(stage_of(archs[0]), codes);
    }

    void refuse_conflicts() const {
        std::set<Target> seen;
        for (const auto& [stage, targets] : result_.list.stages) {
            for (const Target& target : targets) {
                const std::string& word = result_.spelling.at(target);
                if (!seen.insert(target).second) {
                    throw BadArchs(target.text() + " is made from two virtual archs", word,
                                   "keep one of them");
                }
                const Target plain{.kind = CodeKind::cubin, .arch = {.number = target.arch.number}};
                if (target.kind == CodeKind::cubin && target.arch.suffix == ArchSuffix::family &&
                    result_.spelling.contains(plain)) {
                    throw BadArchs(
                        fmt::format("nvcc cannot build {} and {} together", plain.text(), target.text()),
                        word, "keep one of them");
                }
            }
        }
    }

    const Toolkit& toolkit_;
    ParsedArchs result_;
};

}  // namespace

ParsedArchs parse_archs(std::string_view text, const Toolkit& toolkit) { return Parser(toolkit).parse(text); }

}  // namespace relctl
