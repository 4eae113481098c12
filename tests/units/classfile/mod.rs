mod descriptor;
mod source_map;
mod text;
