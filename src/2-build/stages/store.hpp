#pragma once

#include "stages/stage_inputs.hpp"

namespace relctl {

struct StageResult {
    StageInputs inputs;
    FileHashes outputs;  // By their place among the intermediate files that the command names.
    std::string out;
    std::string err;
    double processor_seconds = 0;
    std::uint64_t memory = 0;  // At its peak.
    FileHashes digests;        // By what they are of. They stand for outputs that are too large to store.
    Strings markers;           // Those that enter a file, in preprocessed text.
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StageResult, inputs, outputs, out, err, processor_seconds, memory, digests,
                                   markers)

// Keeps the results of stages. A key is a hash, and may have several results, each from other inputs.
// Any thread may use it. What is damaged, gone or out of reach counts as absent, and so under --no-cache does
// all that was saved before this run.
class Store {
public:
    virtual ~Store() = default;

    // Offers the key's results, the last used first, until one is accepted.
    virtual std::optional<StageResult> find(const std::string& key,
                                            const std::function<bool(const StageResult&)>& accept) = 0;

    // Writes the output that has this hash, if it is there and its content has that hash.
    virtual bool fetch(const std::string& hash, const fs::path& file) = 0;

    // `files` are the result's outputs, by their hashes. Throws an Error if it cannot.
    virtual void save(const std::string& key, const StageResult& result,
                      const std::map<std::string, fs::path>& files) = 0;
};

}  // namespace relctl
