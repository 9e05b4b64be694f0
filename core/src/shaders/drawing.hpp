// What one context keeps between calls, and a call's uploads, draws and downloads.
#pragma once

#include <cstddef>
#include <list>
#include <stop_token>
#include <string>
#include <utility>
#include <vector>

#include "shaders/program.hpp"

namespace yoke::detail::opengl {

/// A shader as a context gets it.
struct drawable {
  const shader_source& source;
  const fragment& text;
  const std::string& key;  ///< Equal for shaders that can share a linked program.
};

/// Only the thread whose context it is may use it.
class canvas : immovable {
 public:
  explicit canvas(bool driver_cuts_loops) : driver_cuts_loops_(driver_cuts_loops) {}

  /// Links it, unless this context still has it.
  const linked_program& program_for(const drawable& own);

  /// Throws `cancelled` soon after `stop` is requested.
  void run(const drawable& own, const shader_job& job, const std::stop_token& stop);

 private:
  void provide_textures(std::size_t count, std::size_t side, GLenum target);
  void draw(const drawable& own, const shader_job& job, const std::stop_token& stop);
  void draw_quad();

  bool driver_cuts_loops_;
  std::list<std::pair<std::string, linked_program>> programs_;  // the last used first
  std::vector<object> textures_;
  std::size_t side_ = 0;
  GLenum target_ = 0;
};

}  // namespace yoke::detail::opengl
