#include "packaging/mentions.hpp"

#include "formats/zip/deflate.hpp"
#include "formats/zip/reader.hpp"

namespace relctl {

Mentions mentions_in_code(const fs::path& wheel) {
    Mentions mentions;
    const MappedFile file(wheel);
    for (const ZipEntry& entry : read_zip(file.bytes()).entries) {
        if (!entry.name.ends_with(".py")) continue;
        const Buffer content = unpack(entry);
        const std::string_view code = as_text(content);
        const bool reads_own_files =
            !matches_any({"*/test*", "*/example*", "*/bench*", "*setup.py"}, entry.name) &&
            std::ranges::any_of(Strings{"__file__", "__path__", "resources", "get_data("},
                                [&](const std::string& word) { return code.contains(word); });
        for (const std::string& whole : split_lines(code)) {
            const std::string line = split_once(trim(whole), "#").first;
            for (const std::string& name : split(line, "\"'/")) {
                const bool ends_in_quote = line.contains(name + '"') || line.contains(name + '\'');
                if (!name.contains('.') || !is_word(name, "._-+") || !ends_in_quote) continue;
                mentions.files.insert(name);
                if (reads_own_files) mentions.opened_files.insert(name);
            }
            if (!line.starts_with("import ") && !(line.starts_with("from ") && line.contains(" import ")))
                continue;
            for (std::string& word : split(line, " \t.,();")) mentions.modules.insert(std::move(word));
        }
    }
    return mentions;
}

}  // namespace relctl
