#pragma once

#include "artifact/facts.hpp"
#include "base/files.hpp"

namespace relctl {

// Few installers take a wheel variant, and those only beside its GPU. So the trial installs a copy in
// `folder`, with no label and with that variant's own requirements. Any other wheel is returned as it is.
ArtifactFacts as_plain_wheel(ArtifactFacts wheel, const fs::path& folder);

}  // namespace relctl
