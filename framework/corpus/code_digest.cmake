# Writes OUTPUT, a source file that defines `code_digest` as the digest of the files in SOURCES.
foreach(source IN LISTS SOURCES)
    file(SHA256 ${source} digest)
    string(APPEND digests ${digest})
endforeach()
string(SHA256 digest "${digests}")
file(WRITE ${OUTPUT}
    "namespace rostrum::corpus {\nextern const char* const code_digest = \"${digest}\";\n}\n")
