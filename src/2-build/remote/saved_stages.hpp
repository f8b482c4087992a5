#pragma once

#include "remote/stage_record.hpp"
#include "stages/ledger.hpp"

namespace relctl {

// Hands over each record, and each output with its hash, that is whole. Throws Malformed at the first damage.
void read_saved_stages(Bytes file, const std::function<void(const StageRecord&)>& take_record,
                       const std::function<void(const std::string& hash, Bytes content)>& take_output);

// Adds to the cache what these files hold, and the files under these folders. It only warns of what it cannot
// read.
std::set<ResultName> load_stages(const Strings& paths, Store& cache);

// Throws if the file cannot be written, or would replace one that is not saved stages.
void require_room_for_stages(const fs::path& file);

// Returns how many of the results the store still had.
std::size_t save_stages(const fs::path& file, const std::set<ResultName>& results, Store& store);

}  // namespace relctl
