#pragma once

#include "packaging/metadata.hpp"
#include "rules/finding.hpp"

namespace relctl {

namespace rule {
extern const Rule metadata;
}  // namespace rule

// The fields of METADATA or PKG-INFO, on their own.
void check_core_metadata(const Headers& metadata, const std::string& path, bool for_pypi, Findings& findings);

void load_pypi_tables();

}  // namespace relctl
