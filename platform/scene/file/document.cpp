#include "platform/scene/file/document.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/toml.hpp"
#include "platform/scene/files.hpp"

namespace warploom::scene {

class Document {
 public:
  explicit Document(const std::filesystem::path& path)
      : file_(std::make_shared<const std::filesystem::path>(path)) {}

  Field read(const std::vector<std::string>& settings, Scene& scene) {
    Field root =
        convert(io::parseToml(readText(*file_, scene.files), file_->native()), "the scene");
    checkFormat(root);
    if (const Field* table = root.find("parameters")) {
      for (const Field& entry : table->entries()) parameters_[entry.key_] = entry;
    }
    for (const std::string& setting : settings) set(setting);
    for (const auto& [name, value] : parameters_) scene.parameters[name] = written(value);
    for (Field& entry : root.children_) {
      if (entry.key_ != "parameters") substitute(entry);
    }
    return root;
  }

 private:
  using Kind = Field::Kind;

  static void checkFormat(const Field& root) {
    const Field* format = root.find("format");
    if (format && format->kind_ == Kind::Number && format->number_ == 1) return;
    (format ? *format : root).refuse("this version of Warploom reads scenes with format = 1");
  }

  [[nodiscard]] Field convert(const toml::node& node, std::string_view key) const {
    Field field;
    field.key_ = key;
    field.file_ = file_;
    field.line_ = std::max(node.source().begin.line, 1U);
    field.lastLine_ = std::max(node.source().end.line, field.line_);
    if (const toml::table* table = node.as_table()) {
      field.kind_ = Kind::Table;
      std::multimap<toml::source_position, std::string_view> inOrder;
      for (const auto& [name, value] : *table) inOrder.emplace(value.source().begin, name.str());
      for (const auto& [position, name] : inOrder) {
        field.children_.push_back(convert(table->at(name), name));
      }
    } else if (const toml::array* array = node.as_array()) {
      field.kind_ = Kind::Array;
      for (const toml::node& item : *array) field.children_.push_back(convert(item, key));
    } else if (node.is_number()) {
      field.kind_ = Kind::Number;
      field.number_ = node.is_integer() ? static_cast<double>(node.as_integer()->get())
                                        : node.as_floating_point()->get();
    } else if (node.is_boolean()) {
      field.kind_ = Kind::Boolean;
      field.number_ = node.as_boolean()->get() ? 1 : 0;
    } else if (node.is_string()) {
      field.kind_ = Kind::Text;
      field.text_ = node.as_string()->get();
    }
    return field;
  }

  static std::string written(const Field& value) {
    if (value.kind_ == Kind::Table || value.kind_ == Kind::Other) {
      value.expect("a number, true, false, a string or an array");
    }
    if (value.kind_ != Kind::Array) return value.shown();
    std::vector<std::string> items(value.children_.size());
    std::ranges::transform(value.children_, items.begin(), written);
    return fmt::format("[{}]", fmt::join(items, ", "));
  }

  [[nodiscard]] std::string unknown(const std::string& name) const {
    std::string names;
    for (const auto& [each, value] : parameters_) names += (names.empty() ? "" : ", ") + each;
    return fmt::format("there is no parameter '{}'; the scene has {}", name,
                       names.empty() ? "none" : names);
  }

  void set(const std::string& setting) {
    const auto refusal = [&](const std::string& cause) {
      return SceneError(fmt::format("{}: cannot set {}: {}", file_->string(), setting, cause));
    };
    const std::size_t equals = setting.find('=');
    if (equals == std::string::npos) throw refusal("write NAME=VALUE");
    const std::string name = setting.substr(0, equals);
    const std::string text = setting.substr(equals + 1);
    if (!parameters_.contains(name)) throw refusal(unknown(name));
    Field& parameter = parameters_[name];
    if (parameter.kind_ == Kind::Text) {
      parameter.text_ = text;
      return;
    }
    Field value;
    try {
      value = convert(io::parseToml("value = " + text, name).at("value"), name);
    } catch (const io::Error&) {
      value.kind_ = Kind::Other;
    }
    if (value.kind_ != parameter.kind_) {
      throw refusal("the value must be of the same type as the default, " + written(parameter));
    }
    parameter = std::move(value);
  }

  // Errors point to where a parameter is used.
  static void move(Field& value, const Field& use, const std::string& name) {
    value.key_ = use.key_;
    value.line_ = value.lastLine_ = use.line_;
    value.parameter_ = name;
    for (Field& child : value.children_) move(child, use, name);
  }

  void substitute(Field& field) const {
    for (Field& child : field.children_) substitute(child);
    if (field.kind_ != Kind::Text || !field.text_.starts_with('$')) return;
    const std::string name = field.text_.substr(1);
    if (!parameters_.contains(name)) field.refuse(unknown(name));
    Field value = parameters_.at(name);
    move(value, field, name);
    field = std::move(value);
  }

  std::shared_ptr<const std::filesystem::path> file_;
  std::map<std::string, Field> parameters_;
};

Field readDocument(const std::filesystem::path& path, const std::vector<std::string>& settings,
                   Scene& scene) {
  return Document(path).read(settings, scene);
}

}  // namespace warploom::scene
