plugins {
    java
    id("org.bogorvm") version "0.1.0"
}

repositories { mavenCentral() }

dependencies {
    implementation("ch.qos.logback:logback-classic:1.5.18")
    testImplementation("org.junit.jupiter:junit-jupiter:5.14.5")
    testImplementation("org.mockito:mockito-core:5.20.0")
    testImplementation("org.awaitility:awaitility:4.3.0")
    testRuntimeOnly("org.junit.platform:junit-platform-launcher")
}

tasks.test { useJUnitPlatform() }
