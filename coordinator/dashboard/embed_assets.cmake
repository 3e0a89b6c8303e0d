# cmake -DASSETS=file;... -DOUTPUT=assets.cc -P embed_assets.cmake
# Writes the definition of DashboardAssets.
set(type.css "text/css; charset=utf-8")
set(type.html "text/html; charset=utf-8")
set(type.js "text/javascript; charset=utf-8")
set(type.svg "image/svg+xml")

foreach(asset ${ASSETS})
  cmake_path(GET asset FILENAME name)
  cmake_path(GET asset EXTENSION LAST_ONLY extension)
  file(SIZE ${asset} size)
  file(READ ${asset} hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${hex}")
  string(APPEND rows "      {\"/${name}\", \"${type${extension}}\", {\"${bytes}\", ${size}}},\n")
endforeach()

file(WRITE ${OUTPUT} "#include \"coordinator/dashboard/assets.h\"

std::span<const tripfleet::Asset> tripfleet::DashboardAssets() {
  static constexpr Asset kAssets[] = {
${rows}  };
  return kAssets;
}
")
