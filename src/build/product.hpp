#pragma once

#include "build/job_slots.hpp"
#include "build/workshop.hpp"

namespace relctl {

// What building a core left in its scratch folder.
struct Product {
    std::map<std::string, fs::path> files;  // By their path in the core's folder.
    fs::path wheel;                         // If the command made a whole wheel.
    SourceFacts inputs;
    Json seconds = Json::object();  // For each source, what each of its steps took.
    bool was_cached = false;
};

// With `keep_intermediates`, nothing comes from the cache, and each source's PTX and cubins stay in
// the scratch folder, under keep/<unit>.
Product compile_core(Workshop& workshop, const JobSlots& slots, bool keep_intermediates = false);

Product run_core_command(Workshop& workshop, const CommandSettings& settings);

}  // namespace relctl
