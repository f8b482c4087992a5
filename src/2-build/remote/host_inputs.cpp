#include "remote/host_inputs.hpp"

#include <set>

#include "base/lists.hpp"
#include "base/paths.hpp"
#include "stages/stage_inputs.hpp"

namespace relctl {
namespace {

// A source with less preprocessed text is usually compiled in the time that a server's answer takes.
constexpr std::size_t least_text_for_workers = 256 << 10;

// clang also lists folders, which a worker has only in part.
bool ran_gcc(const std::vector<Access>& accesses) {
    return std::ranges::any_of(accesses, [](const Access& access) {
        return access.kind == Access::Kind::ran && matches_any({"cc1", "cc1plus"}, base_name(access.path));
    });
}

bool is_worth_sending(const ToolRequest& request, const ToolSite& site) {
    const Strings files = intermediates_in(request.line);
    const std::string* output =
        find_first(files, [](const std::string& name) { return name.ends_with(".o"); });
    if (output == nullptr) return false;
    const fs::path path = site.files.intermediates / *output;
    const MappedFile text(path);
    fs::remove(path);
    return text.bytes().size() >= least_text_for_workers && !site.secrets.find_in(as_text(text.bytes()));
}

// A worker has other time stamps and another clock, and gets the comments of a file too.
bool may_leave(const std::string& path, const FileHashCache::Content& content, const ToolRequest& request,
               const ToolSite& site) {
    if (content.uses_file_times || (content.uses_date && !request.variables.contains("SOURCE_DATE_EPOCH")))
        return false;
    return content.is_elf || site.secrets.empty() ||
           !site.secrets.find_in(site.files.read(path).value_or(""));
}

}  // namespace

std::optional<HostInputs> find_host_inputs(const ToolRequest& request, const ToolSite& site) {
    if (matches_any({"*__TIME*", "*__DATE__*"}, request.line)) return std::nullopt;
    // The second flag has it look for precompiled headers, as the compiler will.
    const ToolResult end = site.local.run({.name = {request.name.file, "headers"},
                                           .line = request.line + " -E -fpch-preprocess",
                                           .variables = request.variables,
                                           .chain_seconds = request.chain_seconds});
    if (end.status != 0 || !is_worth_sending(request, site) || !end.accesses || !ran_gcc(*end.accesses) ||
        reason_to_distrust(*end.accesses, site.files))
        return std::nullopt;
    std::set<std::string> paths;
    for (const Access& access : *end.accesses) {
        if (access.state.kind != PathState::Kind::absent) paths.insert(access.path);
    }
    const Strings named = intermediates_in(request.line);
    HostInputs inputs{.processor_seconds = end.cost.processor_seconds};
    std::map<std::string, std::map<std::string, std::time_t>> times_by_hash;
    for (const std::string& path : paths) {
        const bool is_intermediate = path.starts_with(call_folder);
        if (!is_utf8(path) || site.secrets.find_in(path)) return std::nullopt;
        if (!is_intermediate && matches_any({"/proc", "/proc/*", "/sys/*", "/dev", "/dev/*"}, path)) continue;
        const JobFiles::Seen seen = site.files.look_at(path);
        const bool is_file = seen.state.kind == PathState::Kind::file;
        if (is_file && !may_leave(path, seen.content, request, site)) return std::nullopt;
        if (!is_intermediate) {
            inputs.paths.push_back(path);
            if (seen.content.may_have_pragma_once) times_by_hash[seen.content.hash][path] = seen.written;
        } else if (const std::string name = path.substr(call_folder.size());
                   is_file && !std::ranges::contains(named, name)) {
            inputs.intermediates.push_back(name);
        }
    }
    // For `#pragma once`, GCC takes two files with one content and one time stamp for the same.
    for (const auto& [hash, times] : times_by_hash) {
        if (times.size() == 1) continue;
        std::map<std::time_t, std::size_t> numbers;
        for (const auto& [path, time] : times)
            inputs.twins[path] = numbers.emplace(time, numbers.size()).first->second;
    }
    return inputs;
}

}  // namespace relctl
