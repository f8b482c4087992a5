#pragma once

#include <mutex>
#include <set>

#include "base/quantity.hpp"
#include "compilers/call_plan.hpp"

namespace relctl {

// Which stages one of several machines runs. Each machine first surveys the build, compiling nothing, and
// then deals the files out in the same way. Any thread may use it.
class Shard {
public:
    using NameOf = std::function<std::string(const std::string& source)>;

    explicit Shard(Share share) : share_(share) {}

    // The stages of the call that are this shard's, with those that they wait for. None during the survey.
    // `source` is the text of a C or C++ file.
    CallPlan own_part(const CallPlan& plan, const NameOf& name_of, const std::string& core,
                      std::string_view source);

    // For each core, before the survey.
    void add_core(const std::string& core, const std::string& python, const std::string& torch);

    // Ends the survey.
    void deal();

    [[nodiscard]] std::size_t kernel_files() const;

    // For a build that runs programs which it has compiled: every shard then compiles its C and C++.
    void set_needs_host_code(const std::string& family, bool needs);
    [[nodiscard]] bool needs_host_code(const std::string& family) const;

    // Whether a build's failure may be put down to its stand-ins: it got some, and no compiler failed.
    void note_stand_in(const std::string& core);
    void note_failure(const std::string& core);
    [[nodiscard]] bool excuses(const std::string& core) const;

private:
    [[nodiscard]] bool owns(const std::string& file, const std::string& target, std::size_t shift) const;
    [[nodiscard]] std::size_t shift_for(const std::string& core, std::string_view source) const;

    const Share share_;
    mutable std::mutex mutex_;
    bool is_dealt_ = false;
    std::map<std::string, std::size_t> pythons_, torches_;  // Their places, in the order of the cores.
    std::map<std::string, std::pair<std::size_t, std::size_t>> cells_;  // Those two, by core.
    std::map<std::string, std::set<std::string>> targets_;  // By file, such as compute_90. C++ has none.
    std::map<std::pair<std::string, std::string>, std::size_t> owners_;  // No target is the whole file.
    std::set<std::string> needing_host_code_, with_stand_ins_, failed_;
};

}  // namespace relctl
