#include "stages/forecast.hpp"

#include "base/hash.hpp"
#include "base/quantity.hpp"

namespace relctl {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Cost, seconds, memory)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StageName, file, stage)

namespace {

std::string kind_of(const std::string& stage) { return split_once(stage, "_").first; }

}  // namespace

Forecast::Forecast(const fs::path& project)
    : entry_(Section::history, sha256("costs 2 " + project.string())) {
    const Json stored = load_checked(entry_.path());
    if (stored.is_null()) return;
    stored.at("needed").get_to(last_needed_);
    for (const auto& [name, cost] : stored.at("costs").get<decltype(costs_)>()) record(name, cost);
}

Cost Forecast::cost_unlocked(const StageName& name) const {
    if (const auto known = costs_.find(name); known != costs_.end()) return known->second;
    const std::string kind = kind_of(name.stage);
    if (const auto like = kinds_.find(kind); like != kinds_.end()) {
        const auto& [cost, count] = like->second;
        return {.seconds = cost.seconds / static_cast<double>(count), .memory = cost.memory};
    }
    return {.seconds = kind == "compute" || kind == "sm" ? 5.0 : 1.0, .memory = gibibyte};
}

Cost Forecast::cost_of(const StageName& name) const {
    const std::scoped_lock lock(mutex_);
    return cost_unlocked(name);
}

void Forecast::record(const StageName& name, Cost cost) {
    const std::scoped_lock lock(mutex_);
    costs_[name] = cost;
    auto& [total, count] = kinds_[kind_of(name.stage)];
    total = {.seconds = total.seconds + cost.seconds, .memory = std::max(total.memory, cost.memory)};
    ++count;
}

void Forecast::expect(const std::string& core) {
    const std::scoped_lock lock(mutex_);
    pending_[core] = last_needed_[core];
}

double Forecast::expect(const std::string& core, const StageName& name) {
    const std::scoped_lock lock(mutex_);
    pending_[core].insert(name);
    needed_[core].insert(name);
    return cost_unlocked(name).seconds;
}

void Forecast::mark_done(const std::string& core, const StageName& name) {
    const std::scoped_lock lock(mutex_);
    pending_[core].erase(name);
}

void Forecast::finish(const std::string& core) {
    const std::scoped_lock lock(mutex_);
    pending_.erase(core);
    if (needed_[core].empty()) return;
    last_needed_[core] = needed_[core];
    save_checked(entry_.claim(), {{"needed", last_needed_}, {"costs", costs_}});
}

double Forecast::seconds_left() const {
    const std::scoped_lock lock(mutex_);
    std::set<StageName> names;
    for (const auto& [core, pending] : pending_) names.insert(pending.begin(), pending.end());
    double seconds = 0;
    for (const auto& name : names) seconds += cost_unlocked(name).seconds;
    return seconds;
}

}  // namespace relctl
