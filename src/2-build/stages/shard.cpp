// The deal goes by names alone, since those are all that the machines are sure to agree on. A file of kernels
// goes to one shard for all cells, so that they still share its kernels.

#include "stages/shard.hpp"

#include "base/hash.hpp"
#include "base/lists.hpp"
#include "base/paths.hpp"

namespace relctl {
namespace {

// Files differ far more than targets do, so a few files are dealt target by target. That has a price: each
// of those shards runs the file's front end, and its host code is left to the last job.
constexpr std::size_t least_whole_files_in_shard = 2;

bool makes_ptx(const CallStage& stage) { return stage.name.starts_with("compute_"); }

CallPlan with_only(const CallPlan& plan, std::vector<bool> is_kept) {
    for (std::size_t index = is_kept.size(); index-- > 0;) {
        if (!is_kept[index]) continue;
        for (const std::size_t earlier : plan.stages[index].after) is_kept[earlier] = true;
    }
    CallPlan part{.variables = plan.variables};
    std::vector<std::size_t> places;
    for (std::size_t index = 0; index < is_kept.size(); ++index) {
        places.push_back(part.stages.size());
        if (!is_kept[index]) continue;
        for (std::size_t& earlier : part.stages.emplace_back(plan.stages[index]).after)
            earlier = places[earlier];
    }
    return part;
}

}  // namespace

void Shard::add_core(const std::string& core, const std::string& python, const std::string& torch) {
    const std::scoped_lock lock(mutex_);
    cells_[core] = {pythons_.emplace(python, pythons_.size()).first->second,
                    torches_.emplace(torch, torches_.size()).first->second};
}

// Bindings are compiled for every cell, which would be too much for one shard.
std::size_t Shard::shift_for(const std::string& core, std::string_view source) const {
    const auto includes = [&](const Strings& headers) {
        return std::ranges::any_of(headers, [&](const std::string& header) {
            return source.contains("#include <" + header) || source.contains("#include \"" + header);
        });
    };
    const auto [python, torch] =
        cells_.contains(core) ? cells_.at(core) : std::pair<std::size_t, std::size_t>();
    return (includes({"torch/", "ATen/", "c10/"}) ? torch * pythons_.size() : 0) +
           (includes({"Python.h", "pybind11/", "nanobind/", "torch/extension.h", "torch/python.h"}) ? python
                                                                                                    : 0);
}

CallPlan Shard::own_part(const CallPlan& plan, const NameOf& name_of, const std::string& core,
                         std::string_view source) {
    const std::scoped_lock lock(mutex_);
    const std::size_t shift = shift_for(core, source);
    std::vector<bool> is_own;
    for (const CallStage& stage : plan.stages) {
        const std::string file = name_of(stage.file);
        // A file outside the sources may have another path on each machine.
        if (!is_dealt_ && !file.starts_with('/')) {
            std::set<std::string>& targets = targets_[file];
            if (makes_ptx(stage)) targets.insert(stage.name);
        }
        std::vector<std::size_t> earlier = stage.after;
        std::erase_if(earlier, [&](std::size_t index) { return plan.stages[index].name == "front end"; });
        if (!is_dealt_ || stage.name == "front end") {
            is_own.push_back(false);
        } else if (makes_ptx(stage) || earlier.empty()) {
            is_own.push_back(owns(file, makes_ptx(stage) ? stage.name : "", shift));
        } else {
            is_own.push_back(std::ranges::all_of(earlier, [&](std::size_t index) { return is_own[index]; }));
        }
    }
    return with_only(plan, is_own);
}

void Shard::deal() {
    const std::size_t kernels = kernel_files();
    const std::scoped_lock lock(mutex_);
    const std::size_t count = share_.count;
    std::size_t whole =
        count == 1 || kernels >= least_whole_files_in_shard * count ? kernels / count * count : 0;
    std::size_t dealt = 0;
    const auto give = [&](const std::string& file, const std::string& target) {
        // Each round starts one shard on, or a pattern in the names could give one shard all the slow files.
        owners_[{file, target}] = (dealt + dealt / count) % count;
        ++dealt;
    };
    for (const auto& [file, targets] : targets_) {
        if (targets.empty()) continue;
        if (whole > 0) {
            --whole;
            give(file, "");
        } else {
            for (const std::string& target : targets) give(file, target);
        }
    }
    for (const auto& [file, targets] : targets_) {
        if (targets.empty()) give(file, "");
    }
    is_dealt_ = true;
}

bool Shard::owns(const std::string& file, const std::string& target, std::size_t shift) const {
    auto owner = owners_.find({file, target});
    if (owner == owners_.end()) owner = owners_.find({file, ""});
    // The survey looks at only one cell of a kind, so it may not have seen this.
    const std::size_t index =
        owner != owners_.end() ? owner->second
                               : std::stoul(sha256(base_name(file)).substr(0, 8), nullptr, 16) % share_.count;
    return ((index + shift) % share_.count) + 1 == share_.number;
}

std::size_t Shard::kernel_files() const {
    const std::scoped_lock lock(mutex_);
    return static_cast<std::size_t>(
        std::ranges::count_if(targets_, [](const auto& each) { return !each.second.empty(); }));
}

void Shard::set_needs_host_code(const std::string& family, bool needs) {
    const std::scoped_lock lock(mutex_);
    needing_host_code_.erase(family);
    if (needs) needing_host_code_.insert(family);
}

bool Shard::needs_host_code(const std::string& family) const {
    const std::scoped_lock lock(mutex_);
    return needing_host_code_.contains(family);
}

void Shard::note_stand_in(const std::string& core) {
    const std::scoped_lock lock(mutex_);
    with_stand_ins_.insert(core);
}

void Shard::note_failure(const std::string& core) {
    const std::scoped_lock lock(mutex_);
    failed_.insert(core);
}

bool Shard::excuses(const std::string& core) const {
    const std::scoped_lock lock(mutex_);
    return with_stand_ins_.contains(core) && !failed_.contains(core);
}

}  // namespace relctl
