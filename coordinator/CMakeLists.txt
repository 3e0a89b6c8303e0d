tripfleet_library(coordinator FOLDERS . dashboard rpc scheduler store DEPS access common proto)

file(GLOB assets CONFIGURE_DEPENDS dashboard/assets/*.css dashboard/assets/*.html
  dashboard/assets/*.js dashboard/assets/*.svg)
set(embed ${CMAKE_CURRENT_SOURCE_DIR}/dashboard/embed_assets.cmake)
add_custom_command(OUTPUT dashboard_assets.cc
  COMMAND ${CMAKE_COMMAND} "-DASSETS=${assets}" -DOUTPUT=dashboard_assets.cc -P ${embed}
  DEPENDS ${assets} ${embed} VERBATIM)
target_sources(coordinator PRIVATE dashboard_assets.cc)
