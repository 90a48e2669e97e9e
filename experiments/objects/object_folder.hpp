#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace looknext {

struct ObjectView {
    std::filesystem::path file;  ///< absolute
    /// From a file name such as obj7__30.png.
    std::optional<int> angle_deg;
};

struct NamedObject {
    std::string name;
    /// At least one, by angle and then by file name, so the front view comes first.
    std::vector<ObjectView> views;
};

struct ObjectFolder {
    /// By name, with numbers in their natural order: obj2 before obj10.
    std::vector<NamedObject> objects;
    /// Files that are not pictures, and subfolders that hold none. Hidden files are not listed.
    std::vector<std::filesystem::path> left_out;
};

inline constexpr std::size_t max_objects = 2000;
inline constexpr std::size_t max_object_files = 200'000;

/// A picture file is an object, named as the file without its ending. A subfolder is an object, and
/// the pictures in it are its views. NAME__ANGLE.png, as in COIL-100, is a view of NAME.
/// A folder that is missing, holds no picture or is beyond the limits is an InputError.
ObjectFolder list_objects(const std::filesystem::path& folder);

/// The object's name as a picture's file name gives it, and the view.
std::pair<std::string, ObjectView> named_view(const std::filesystem::path& file);

/// The objects that have a view at one of these angles, with only those views.
std::vector<NamedObject> with_views(std::vector<NamedObject> objects,
                                    const std::vector<int>& angles_deg);

}  // namespace looknext
