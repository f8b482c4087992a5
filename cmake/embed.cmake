# Writes OUTPUT, a C++ table of the text files named in FILES, which are relative to ROOT.
set(table "")
foreach(name IN LISTS FILES)
    file(READ "${ROOT}/${name}" text)
    string(APPEND table "{\"${name}\", R\"embedded(${text})embedded\"},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"base/embedded.hpp\"
const std::map<std::string_view, std::string_view>& relctl::embedded_files() {
static const std::map<std::string_view, std::string_view> files{\n${table}};
return files;
}\n")
