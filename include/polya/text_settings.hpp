// How text became words.
#pragma once

namespace polya {

/// Every choice that loading a corpus settled. A model stores it, so that new text is treated as
/// the training text was.
struct TextSettings {};

}  // namespace polya
