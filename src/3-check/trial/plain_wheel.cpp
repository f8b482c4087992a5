#include "dependencies/declared.hpp"
#include "packaging/wheel_draft.hpp"
#include "trial/steps.hpp"

namespace relctl {

ArtifactFacts as_plain_wheel(ArtifactFacts wheel, const fs::path& folder) {
    WheelName name = wheel.wheel_name.value();
    if (name.variant.empty()) return wheel;
    Strings requirements;
    for (const DeclaredRequirement& each : declared_requirements(wheel)) {
        if (!each.marker.contains("variant_")) {
            requirements.push_back(each.text);
        } else if (!each.is_optional) {
            requirements.push_back(each.url.empty() ? each.without_marker() : each.name + " @ " + each.url);
        }
    }
    WheelDraft draft(wheel.path);
    Headers metadata = draft.metadata();
    metadata.set("Requires-Dist", requirements);
    draft.set_metadata(metadata);
    draft.remove(draft.dist_info() + "/variant.json");
    name.variant.clear();
    draft.rename(name);
    wheel.path = draft.write(folder, {}).string();
    return wheel;
}

}  // namespace relctl
