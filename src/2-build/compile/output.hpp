#pragma once

#include "lock/lock.hpp"
#include "sources/facts.hpp"
#include "stages/call_run.hpp"

namespace relctl {

// What building a core left in its scratch folder.
struct BuildOutput {
    std::map<std::string, fs::path> files;               // By their path in the core's folder.
    fs::path wheel;                                      // If the command made a whole wheel.
    fs::path sdist;                                      // If that wheel was built from one.
    std::map<std::string, std::string> python_packages;  // The version of each that the build had.
    std::string native_flag;                      // Such as -march=native, if it was compiled with that.
    PackageSets packages;                         // The Python packages that its backend asked for as it ran.
    Strings linked;                               // What its links named, as libraries_named_in() gives it.
    std::map<std::string, fs::path> attachments;  // Files of the core's folder that do not go to `dest`.
    SourceFacts inputs;
    Json seconds = Json::object();  // What each step took.
    bool was_cached = false;
    std::vector<KeptCall> kept;  // If intermediate files were asked for.
};

}  // namespace relctl
