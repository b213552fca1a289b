// Everything the library throws. It never prints and never exits.
#pragma once

#include <stdexcept>

namespace polya {

/// The base of Polya's errors. A message names the cause and, where there is one, the remedy.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// An option, an argument or the content of a file is wrong.
class InputError : public Error {
 public:
  using Error::Error;
};

/// The system refused to open, read or write a file.
class FileError : public Error {
 public:
  using Error::Error;
};

/// The caller asked for the work to stop; see interrupt.hpp.
class Interrupted : public Error {
 public:
  using Error::Error;
};

}  // namespace polya
