
#include "base/lists.hpp"
#include "output/render.hpp"

namespace relctl {

Report report_release(Release release) {
    Report report{.exit = release.exit,
                  .verdicts = std::move(release.verdicts),
                  .findings = std::move(release.findings)};
    report.json = {{"files", map_each(release.files, [](const fs::path& file) { return file.string(); })},
                   {"manifest", release.manifest.empty() ? Json() : Json(release.manifest.string())},
                   {"debug", release.debug_archive.empty() ? Json() : Json(release.debug_archive.string())},
                   {"cores", Json::array()}};
    if (!release.libraries.empty()) report.text = "libraries in the wheels:\n";
    for (const std::string& library : release.libraries) report.text += "  " + printable(library) + "\n";
    // Several stand in the table already.
    if (release.files.size() == 1) report.text += printable(release.files[0].string()) + "\n";
    if (report.exit == Exit::ok) return report;
    report.text += "no wheel was written\n";
    report.json["error"] = {{"message", report.exit == Exit::incomplete ? "the release is incomplete"
                                        : report.exit == Exit::host     ? "a wheel could not be tried"
                                                                        : "a file fails a check"}};
    return report;
}

}  // namespace relctl
