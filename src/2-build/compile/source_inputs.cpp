#include "compile/source_inputs.hpp"

#include <set>

#include "base/lists.hpp"
#include "base/paths.hpp"
#include "compilers/flags.hpp"

namespace relctl {
namespace {

using Kind = PathState::Kind;

// A compiler also takes things from outside any file: the date, and the processor that it runs on.
void note_other_inputs(std::string_view text, bool may_be_flags, SourceInputs& inputs) {
    if (text.contains("__DATE__") || text.contains("__TIME__")) inputs.names_the_date = true;
    if (text.contains("__TIMESTAMP__")) inputs.why_not_cached = "__TIMESTAMP__ is the time of a file";
    if (const std::optional<std::string> flag = may_be_flags ? native_flag_in(text) : std::nullopt)
        inputs.why_not_cached = *flag + " depends on the machine";
}

void note_gap(std::string reason, SourceInputs& inputs) {
    inputs.is_complete = false;
    inputs.why_not_cached = std::move(reason);
}

}  // namespace

// The path as SourceView takes it, or nothing for one that does not matter.
std::optional<std::string> InputFinder::path_of(const std::string& given) const {
    const std::string seen = without_dots(given.starts_with('/') ? given : root_in_job + "/" + given);
    const auto inside = [](const std::string& path, const std::string& folder) -> std::optional<std::string> {
        if (path == folder) return "";
        return path.starts_with(folder + "/") ? std::optional(path.substr(folder.size() + 1)) : std::nullopt;
    };
    if (const auto inner = inside(seen, root_in_job);
        inner && stays_inside(*inner) && !inside(seen, scratch_in_job) && !inside(seen, helpers_in_job)) {
        return inner;
    }
    const std::string normal = normal_path(seen);
    for (const std::string& folder : Strings{scratch_in_job, helpers_in_job, "/proc", "/sys", "/dev"}) {
        if (inside(normal, folder)) return std::nullopt;
    }
    if (auto inner = inside(normal, root_in_job)) return inner;
    return is_on_host ? std::optional(seen) : std::nullopt;
}

void InputFinder::add(const std::string& path, const PathState& seen, SourceInputs& inputs) const {
    const PathState& ours = sources.state(path);
    const bool is_written = ours.kind == Kind::file && sources.was_written(path);
    // Stamps also differ where a file system shows a container other numbers, so that alone is no proof.
    const bool is_replaced = shares_files ? seen != ours && sources.may_have_moved(path)
                                          : ours != state_of(fs::absolute(path, sources.root()));
    if (is_written || is_replaced) {
        if (stays_inside(path)) fail_changed_meanwhile(path);
        inputs.why_not_cached = path + " changed meanwhile";
        return;
    }
    if (seen.kind != ours.kind) {
        note_gap("the builder sees something else at " + path + " than this machine does", inputs);
    } else if (seen.kind == Kind::absent) {
        inputs.facts.absent.push_back(path);
    } else if (seen.kind == Kind::folder) {
        inputs.facts.folders.push_back(path);
    } else if (inputs.facts.files.emplace(path, sources.hash(path)).second && stays_inside(path)) {
        const MappedFile content(sources.root() / path);
        if (ours != state_of(sources.root() / path)) fail_changed_meanwhile(path);
        // Binaries and comments in code name such things without using them.
        if (as_text(content.bytes()).substr(0, 1024).contains('\0')) return;
        const bool is_code =
            matches_any({"*.[ch]", "*.[ch]pp", "*.[ch]xx", "*.cc", "*.hh", "*.cu", "*.cuh", "*.inl"}, path);
        note_other_inputs(as_text(content.bytes()), !is_code, inputs);
    }
}

SourceInputs InputFinder::find(const std::optional<std::vector<Access>>& accesses,
                               const std::string& flags) const {
    SourceInputs inputs;
    if (!accesses) {
        note_gap("ptrace is not allowed here, so relctl could not see which files its compilers read",
                 inputs);
        return inputs;
    }
    std::set<std::string> written;
    for (const Access& access : *accesses) {
        if (access.kind == Access::Kind::wrote) written.insert(access.path);
    }
    for (const Access& access : *accesses) {
        const std::optional<std::string> path = path_of(access.path);
        if (!path || written.contains(access.path)) continue;
        if (access.kind == Access::Kind::listed) {
            if (stays_inside(*path))
                note_gap("its compiler lists the folder " + (path->empty() ? "." : *path), inputs);
        } else if (access.kind == Access::Kind::followed_link && access.state.kind == Kind::folder) {
            inputs.facts.files.emplace(*path, sources.hash(*path));
        } else if (!path->empty()) {
            add(*path, access.state, inputs);
        }
    }
    note_other_inputs(flags, true, inputs);
    sort_unique(inputs.facts.absent);
    sort_unique(inputs.facts.folders);
    return inputs;
}

}  // namespace relctl
