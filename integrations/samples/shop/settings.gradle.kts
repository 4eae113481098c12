pluginManagement { repositories { mavenLocal(); gradlePluginPortal() } }

rootProject.name = "shop"
