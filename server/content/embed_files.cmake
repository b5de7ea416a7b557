# Writes the body of builtin_files() to OUTPUT, with each of FILES under its path from ROOT.
set(source "#include \"server/content/builtin_files.h\"\n\nrubble::MemoryFiles rubble::builtin_files() {\n")
string(APPEND source "    MemoryFiles files;\n")
foreach(path ${FILES})
    file(RELATIVE_PATH name ${ROOT} ${path})
    file(READ ${path} digits HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${digits}")
    string(APPEND source "    {\n        static const std::uint8_t bytes[] = {${bytes}};\n"
           "        files[\"${name}\"].assign(std::begin(bytes), std::end(bytes));\n    }\n")
endforeach()
file(WRITE ${OUTPUT} "${source}    return files;\n}\n")
