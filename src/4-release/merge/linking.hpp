#pragma once

#include "engine/engines.hpp"
#include "toolchain/builder.hpp"

namespace relctl {

// Compiles the small libraries that merging adds, all in one job. They hold no code of the project's.
class Linking {
public:
    explicit Linking(fs::path folder) : folder_(std::move(folder)) {}

    [[nodiscard]] const fs::path& folder() const { return folder_; }

    // `suffix` is that of the source's language. The library is folder()/name once run() has returned.
    void add(const std::string& name, const std::string& suffix, std::string_view source,
             const Strings& flags);

    // Returns the packages of the builder that it used.
    [[nodiscard]] PackageSets run(Engines& engines, const std::string& machine, const Lock* lock) const;

private:
    fs::path folder_;
    Strings commands_;
};

// What that takes for a wheel of that processor.
BuilderRequest builder_for_linking(const std::string& machine, const Lock* lock);

}  // namespace relctl
