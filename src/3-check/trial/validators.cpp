#include "base/embedded.hpp"
#include "base/hash.hpp"
#include "base/json.hpp"
#include "cache/work_folder.hpp"
#include "helpers/programs.hpp"
#include "rules/metadata.hpp"
#include "trial/steps.hpp"

namespace relctl {
namespace {

std::string validators_answer(const std::string& metadata) {
    const fs::path prefix = package_prefix({"python=3.12", "packaging>=26", "readme_renderer>=44"});
    const WorkFolder work("validate");
    write_file(work.path() / "METADATA", metadata);
    const Outcome outcome =
        run({.arguments = {(prefix / "bin/python3").string(), "-I",
                           write_embedded("python/validate_metadata.py", work.path()).string(), "METADATA"},
             .folder = work.path(),
             .inherit_environment = false,
             .separate_errors = true,
             .timeout_seconds = 300});
    if (outcome.ok()) return outcome.output;
    throw Error(Problem{.exit = Exit::host,
                        .message = "PyPI's validators did not run",
                        .output = last_lines(outcome.errors, 5)});
}

}  // namespace

void run_validators(const ArtifactFacts& artifact, Findings& findings) {
    const std::string metadata = artifact.metadata().value().text();
    const CacheEntry cached(
        Section::loads, sha256(std::string(embedded_files().at("python/validate_metadata.py")) + metadata));
    Json answer = load_checked(cached.path());
    if (answer.is_null()) {
        answer = Json::parse(validators_answer(metadata));
        save_checked(cached.claim(), answer);
    }
    for (const Json& refusal : answer) {
        const std::string message = refusal.at("message");
        if (refusal.at("kind") == "description") {
            findings.error(rule::metadata, "",
                           "PyPI cannot render the description as reStructuredText: " + message,
                           "correct the README; if it is Markdown, give its content type as text/markdown");
        } else {
            findings.error(rule::metadata, "", "PyPI's validator refuses it: " + message,
                           "correct it in pyproject.toml");
        }
    }
}

}  // namespace relctl
