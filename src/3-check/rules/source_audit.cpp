#include "rules/source_audit.hpp"

#include <fmt/format.h>

#include "base/lists.hpp"
#include "gpu/catalog.hpp"

namespace relctl {
namespace rule {

const Rule source_audit({
    .name = "source-audit",
    .topic = Topic::gpu_code,
    .finds = "In `build` and `assemble`, warns of warp intrinsics without `_sync`, volatile memory used to "
             "synchronise a warp, and `wgmma` or `tcgen05` with no plain path. It reads text, so it can err "
             "both ways.",
    .why = "Such code compiles, and then fails on some GPUs.",
    .remedy = "Change the line as the finding's hint says.",
});

}  // namespace rule

namespace {

// Line breaks and strings stay: inline PTX is in strings.
std::string without_comments(std::string_view text) {
    std::string code;
    while (!text.empty()) {
        std::size_t length = 1;
        if (text.starts_with("//") || text.starts_with("/*")) {
            length = text[1] == '/' ? text.find('\n') : std::min(text.find("*/", 2), text.size()) + 2;
            code.append(static_cast<std::size_t>(std::ranges::count(text.substr(0, length), '\n')), '\n');
        } else {
            for (bool in_string = text[0] == '"'; in_string && length < text.size();) {
                in_string = text[length] != '"' && text[length] != '\n';
                length += text[length] == '\\' ? 2 : 1;
            }
            code += text.substr(0, length);
        }
        text.remove_prefix(std::min(length, text.size()));
    }
    return code;
}

// The places where `word` stands as a whole name, followed by `next`.
std::size_t count_uses(std::string_view line, std::string_view word, char next) {
    std::size_t count = 0;
    for (std::size_t at = 0; (at = line.find(word, at)) != std::string_view::npos; at += word.size()) {
        const bool starts_name = at == 0 || !is_word(line.substr(at - 1, 1), "_");
        if (starts_name && trim(line.substr(at + word.size())).starts_with(next)) ++count;
    }
    return count;
}

class Audit {
public:
    Audit(const std::string& path, const std::vector<Gpu>& gpus, Findings& findings)
        : path_(path), gpus_(gpus), findings_(findings) {}

    void run(std::string_view text) {
        for (const std::string& line : split_lines(without_comments(text))) {
            ++number_;
            if (follow_conditionals(line)) continue;
            check_intrinsics(line);
            check_volatile(line);
            note_special_instructions(line);
        }
        report_special(unguarded_);
    }

private:
    struct Use {
        int line = 0;
        std::string instruction;
    };
    struct Conditional {
        bool is_about_arch = false;
        bool is_for_old_or_other = false;
        int branches = 1;
        int branches_with_use = 0;
        std::optional<Use> use;
        int last_branch_with_use = 0;
    };

    void warn(int line, const std::string& message, std::string hint) {
        findings_.warning(rule::source_audit, path_, fmt::format("{}:{}: {}", path_, line, message),
                          std::move(hint));
    }

    bool follow_conditionals(const std::string& line) {
        const std::string_view text = trim(line);
        if (!text.starts_with('#')) return false;
        const std::string_view directive = trim(text.substr(1));
        if (directive.starts_with("if")) {
            open_.push_back(
                {.is_about_arch = text.contains("ARCH") || text.contains("SM90") || text.contains("SM100"),
                 .is_for_old_or_other = text.contains("HIP") || text.contains("ROCM") ||
                                        text.contains("VERSION") || text.contains("CUDACC_VER") ||
                                        text.contains("< 700")});
        } else if (!open_.empty() && directive.starts_with("el")) {
            ++open_.back().branches;
        } else if (!open_.empty() && directive.starts_with("endif")) {
            const Conditional closed = open_.back();
            open_.pop_back();
            const bool has_plain_branch = closed.is_about_arch && closed.branches > closed.branches_with_use;
            if (closed.use && !has_plain_branch) record(*closed.use);
        }
        return !directive.starts_with("define");
    }

    void check_intrinsics(const std::string& line) {
        if (std::ranges::any_of(open_, &Conditional::is_for_old_or_other)) return;
        for (const char* name :
             {"__shfl", "__shfl_up", "__shfl_down", "__shfl_xor", "__ballot", "__any", "__all"}) {
            if (count_uses(line, name, '(') == 0) continue;
            warn(number_,
                 fmt::format("{} assumes that a warp runs in lockstep, which ended with Volta", name),
                 fmt::format("use {}_sync, with a mask", name));
        }
    }

    // The sign is an element of a volatile array updated from another, twice, with no barrier between.
    void check_volatile(const std::string& line) {
        if (line.contains("volatile") && !line.contains("asm")) {
            const std::string declared = line.substr(line.find("volatile"));
            const Strings words = split(declared.substr(0, declared.find_first_of("[=,;)")), " \t*&");
            if (words.size() > 1) {
                volatile_names_.push_back(words.back() == "__restrict__" ? words[words.size() - 2]
                                                                         : words.back());
            }
        }
        for (const std::string& statement : split(line, ";")) {
            const bool exchanges = std::ranges::any_of(volatile_names_, [&](const std::string& name) {
                return count_uses(statement, name, '[') > 1 && statement.contains('=');
            });
            if (statement.contains("__syncwarp") || statement.contains("__syncthreads") ||
                statement.contains(".sync(")) {
                exchanges_ = 0;
            }
            if (!exchanges || ++exchanges_ != 2) continue;
            warn(number_,
                 "volatile shared memory is used to pass values within a warp, which is a race since Volta",
                 "put __syncwarp() between the steps, or use __shfl_down_sync");
        }
        if (line.starts_with('}')) exchanges_ = 0;
    }

    void note_special_instructions(const std::string& line) {
        for (const char* name : {"wgmma", "tcgen05"}) {
            if (line.contains(std::string(name) + ".")) record({.line = number_, .instruction = name});
        }
    }

    void record(const Use& use) {
        if (open_.empty()) {
            if (!std::ranges::contains(map_each(unguarded_, std::mem_fn(&Use::instruction)),
                                       use.instruction)) {
                unguarded_.push_back(use);
            }
            return;
        }
        Conditional& inner = open_.back();
        if (!inner.use) inner.use = use;
        if (std::exchange(inner.last_branch_with_use, inner.branches) != inner.branches) {
            ++inner.branches_with_use;
        }
    }

    void report_special(const std::vector<Use>& uses) {
        for (const Use& use : uses) {
            Strings left_out;
            for (const Gpu& gpu : gpus_) {
                const bool has_it = use.instruction == "wgmma"
                                        ? gpu.capability == 90
                                        : gpu.capability / 10 == 10 || gpu.capability / 10 == 11;
                if (!has_it) left_out.push_back(gpu_title(gpu));
            }
            if (left_out.empty()) continue;
            warn(use.line,
                 fmt::format("{} exists only in `a` and `f` code, and there is no plain path for {}",
                             use.instruction, join(left_out, "; ")),
                 "add an #else branch, or put the file in a group with its own `archs` beside a plain one");
        }
    }

    const std::string& path_;
    const std::vector<Gpu>& gpus_;
    Findings& findings_;
    int number_ = 0;
    std::vector<Conditional> open_;
    std::vector<Use> unguarded_;
    Strings volatile_names_;
    int exchanges_ = 0;
};

}  // namespace

void audit_source(const std::string& path, std::string_view text, const std::vector<Gpu>& gpus,
                  Findings& findings) {
    Audit(path, gpus, findings).run(text);
}

}  // namespace relctl
