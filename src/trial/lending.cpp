#include "trial/lending.hpp"

#include "base/embedded.hpp"
#include "base/process.hpp"

namespace relctl {

void lend_packages(const std::string& lender, const fs::path& site_packages, const fs::path& bin) {
    const Outcome outcome =
        run({.arguments = {lender, "-c", std::string(embedded_files().at("python/lend_packages.py")),
                           site_packages.string(), bin.string()},
             .environment = {{"PYTHONPATH", ""}}});
    if (outcome.ok()) return;
    throw Error(Problem{.exit = Exit::host,
                        .message = lender + " could not lend its packages",
                        .hint = "name another --python",
                        .output = last_lines(outcome.output, 10)});
}

}  // namespace relctl
