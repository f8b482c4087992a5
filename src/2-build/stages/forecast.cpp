#include "stages/forecast.hpp"

#include "base/hash.hpp"
#include "base/quantity.hpp"

namespace relctl {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Cost, seconds, memory)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StageName, file, stage)

namespace {

// Files differ so much that it takes this many to say anything of another.
constexpr std::size_t fewest_files_to_go_by = 3;

std::string kind_of(const std::string& stage) { return split_once(stage, "_").first; }

bool is_gpu_kind(const std::string& kind) { return kind == "compute" || kind == "sm"; }

}  // namespace

Forecast::Forecast(const fs::path& project)
    : entry_(Section::history, sha256("costs 2 " + project.string())) {
    const Json stored = load_checked(entry_.path());
    if (stored.is_null()) return;
    stored.at("needed").get_to(last_needed_);
    for (const auto& [name, cost] : stored.at("costs").get<decltype(costs_)>()) record(name, cost);
}

std::optional<double> Forecast::mean_seconds(const std::string& file, const std::string& kind) const {
    double seconds = 0;
    double count = 0;
    for (auto each = costs_.lower_bound({file, kind});
         each != costs_.end() && each->first.file == file && kind_of(each->first.stage) == kind;
         ++each, ++count)
        seconds += each->second.seconds;
    return count > 0 ? std::optional(seconds / count) : std::nullopt;
}

Cost Forecast::cost_unlocked(const StageName& name) const {
    if (const auto known = costs_.find(name); known != costs_.end()) return known->second;
    const std::string kind = kind_of(name.stage);
    Cost guess{.seconds = is_gpu_kind(kind) ? 5.0 : 1.0, .memory = gibibyte};
    if (const auto like = kinds_.find(kind); like != kinds_.end()) {
        const auto& [cost, count] = like->second;
        guess = {.seconds = cost.seconds / static_cast<double>(count), .memory = cost.memory};
    }
    if (kind.ends_with(" compute") && kinds_.contains("compute"))
        guess.memory = std::max(guess.memory, kinds_.at("compute").first.memory);
    // Files differ far more than targets do.
    if (const std::optional<double> sibling = mean_seconds(name.file, kind)) {
        guess.seconds = *sibling;
    } else if (const std::optional<double> ptx =
                   kind == "sm" ? mean_seconds(name.file, "compute") : std::nullopt) {
        // What cicc spends beyond a parse is the size of the kernels, and ptxas takes about as long for them.
        guess.seconds = std::max(*ptx - mean_seconds(name.file, "front end").value_or(0), 0.1) * 0.8;
    } else if (kind == "compute" || kind == "host code") {
        guess.seconds = std::max(guess.seconds, mean_seconds(name.file, "front end").value_or(0));
    }
    return guess;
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
    cores_[core];
}

void Forecast::expect_files(const std::string& core, std::size_t count) {
    const std::scoped_lock lock(mutex_);
    cores_[core].files = count;
}

double Forecast::expect(const std::string& core, const StageName& name) {
    const std::scoped_lock lock(mutex_);
    cores_[core].needed.insert(name);
    seen_.insert(name);
    return cost_unlocked(name).seconds;
}

void Forecast::mark_done(const std::string& core, const StageName& name, bool was_reused) {
    const std::scoped_lock lock(mutex_);
    cores_[core].done.insert(name);
    if (done_.insert(name).second) return;
    Repeats& repeats = repeats_[kind_of(name.stage)];
    ++repeats.all;
    repeats.ran += was_reused ? 0 : 1;
}

void Forecast::finish(const std::string& core) {
    const std::scoped_lock lock(mutex_);
    const auto finished = cores_.extract(core);
    if (!finished || finished.mapped().needed.empty()) return;
    last_needed_[core] = finished.mapped().needed;
    save_checked(entry_.claim(), {{"needed", last_needed_}, {"costs", costs_}});
}

bool Forecast::knows_all_files() const {
    const std::scoped_lock lock(mutex_);
    return !last_needed_.empty();
}

std::size_t Forecast::files_timed(const std::string& kind) const {
    std::set<std::string> files;
    for (const auto& [name, cost] : costs_) {
        if (kind_of(name.stage) == kind) files.insert(name.file);
    }
    return files.size();
}

bool Forecast::can_estimate(const StageName& name, bool knows_kernels) const {
    const std::string kind = kind_of(name.stage);
    if (mean_seconds(name.file, kind)) return true;
    if (is_gpu_kind(kind)) return knows_kernels || mean_seconds(name.file, "compute");
    return kind != "host code" || kinds_.contains(kind) || kinds_.contains("front end");
}

double Forecast::share_that_runs_again(const StageName& name) const {
    const std::string kind = kind_of(name.stage);
    const auto known = repeats_.find(kind);
    if (known != repeats_.end()) return known->second.ran / known->second.all;
    return is_gpu_kind(kind) ? 0.1 : 0.7;
}

// As when a torch is added: an earlier run made it for another core. A core that runs again had an edit.
bool Forecast::is_new_to_waiting_cores(const StageName& name) const {
    bool was_made = false;
    for (const auto& [id, names] : last_needed_) {
        if (!names.contains(name)) continue;
        if (cores_.contains(id)) return false;
        was_made = true;
    }
    return was_made;
}

std::map<StageName, std::size_t> Forecast::waiting_cores() const {
    std::map<StageName, std::size_t> counts;
    for (const auto& [id, core] : cores_) {
        std::set<StageName> names = core.needed;
        const auto last = last_needed_.find(id);
        if (last != last_needed_.end()) names.insert(last->second.begin(), last->second.end());
        // A file that it has come to has only the stages that it asked for.
        for (const StageName& name : seen_) {
            const auto own = core.needed.lower_bound({name.file, ""});
            if (last == last_needed_.end() && (own == core.needed.end() || own->file != name.file))
                names.insert(name);
        }
        for (const StageName& name : names) counts[name] += core.done.contains(name) ? 0 : 1;
    }
    return counts;
}

std::optional<double> Forecast::seconds_left(const std::vector<std::pair<std::string, double>>& running,
                                             unsigned jobs) const {
    const std::scoped_lock lock(mutex_);
    if (costs_.empty()) return std::nullopt;
    const bool knows_kernels = files_timed("compute") >= fewest_files_to_go_by;
    double left = 0;
    double whole = 0;  // What the known files take in one core.
    double longest = 0;
    std::set<std::string> files;
    for (const auto& [name, cores] : waiting_cores()) {
        const double seconds = cost_unlocked(name).seconds;
        whole += seconds;
        files.insert(name.file);
        if (cores == 0) continue;
        if (!can_estimate(name, knows_kernels)) return std::nullopt;
        const double first = done_.contains(name) || is_new_to_waiting_cores(name) ? 0 : 1;
        double runs = first + ((static_cast<double>(cores) - first) * share_that_runs_again(name));
        for (const auto& [title, elapsed] : running) {
            if (title != name.text()) continue;
            const double rest = std::max(seconds - elapsed, elapsed / 4);
            runs = std::max(runs - 1, 0.0);
            left += rest;
            longest = std::max(longest, rest);
        }
        left += runs * seconds;
    }
    std::size_t most_files = files.size();
    for (const auto& [id, core] : cores_) most_files = std::max(most_files, core.files);
    if (most_files > files.size()) {
        if (!knows_kernels && files_timed("host code") < fewest_files_to_go_by) return std::nullopt;
        left += whole * static_cast<double>(most_files - files.size()) /
                static_cast<double>(std::max(files.size(), 1UZ));
    }
    return std::max(left / jobs, longest);
}

}  // namespace relctl
