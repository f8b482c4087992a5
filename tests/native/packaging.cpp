// Usage: packaging KIND <inputs.json
//
// Prints what relctl makes of each text in a JSON list, for test_packaging.py. Null is a refusal.
#include <iostream>

#include "base/error.hpp"
#include "base/json.hpp"
#include "packaging/markers.hpp"
#include "packaging/metadata.hpp"
#include "packaging/names.hpp"
#include "packaging/requirement.hpp"
#include "packaging/versions.hpp"

namespace relctl {
namespace {

Json answer(std::string_view kind, const std::string& text) try {
    if (kind == "version") {
        const std::optional<std::string> normal = normal_version(text);
        return normal ? Json(*normal) : Json();
    }
    if (kind == "requirement") {
        const Requirement requirement = Requirement::parse(text);
        return {requirement.name, requirement.url, !requirement.marker.empty()};
    }
    if (kind == "satisfies") {
        const auto [version, specifiers] = split_once(text, " ");
        return PackageVersion::parse(version).value().satisfies(specifiers);
    }
    if (kind == "marker") {
        return marker_holds(Requirement::parse("a;" + text).marker,
                            {.python = "3.12", .machine = "x86_64", .extras = Strings{"g_p-u"}});
    }
    if (kind == "filename") return WheelName::parse(text).tags();
    Headers headers(text);
    headers.set("Requires-Dist", {"added"});
    return {Headers(text).all("Requires-Dist"), headers.text()};
} catch (const Malformed&) {
    return nullptr;
}

}  // namespace
}  // namespace relctl

int main(int /*count*/, char** arguments) {
    relctl::Json answers = relctl::Json::array();
    for (const std::string text : relctl::Json::parse(std::cin))
        answers.push_back(relctl::answer(arguments[1], text));
    std::cout << answers;
}
