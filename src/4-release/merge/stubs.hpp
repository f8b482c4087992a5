#pragma once

#include "merge/files.hpp"
#include "merge/linking.hpp"

namespace relctl {

// What picks a build as it is loaded: one picker for the wheel, and a stub in the place of each file.
class Stubs {
public:
    // Adds the libraries that it needs to `linking`. `folder` is where the wheel has the picker.
    Stubs(const std::vector<MergedFile>& files, const std::vector<BuildDraft>& builds,
          const MergedBuilds& merged, const std::string& folder, Linking& linking);

    [[nodiscard]] const std::string& picker() const { return picker_; }  // Empty if no file is picked.

    // Once they are linked.
    void add_to(WheelDraft& draft) const;

private:
    void add_picker(const MergedBuilds& merged, const std::string& folder, Linking& linking);
    [[nodiscard]] std::string library_stub(const MergedFile& file) const;
    [[nodiscard]] std::string module_stub(const MergedFile& file) const;

    const std::vector<BuildDraft>& builds_;
    std::string picker_;
    std::string function_;
    std::map<std::string, fs::path> files_;  // By member.
};

}  // namespace relctl
