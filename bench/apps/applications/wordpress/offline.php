<?php
// A must-use plugin that keeps WordPress, and the browser on its pages, away from other hosts.

add_filter('pre_http_request', fn () => new WP_Error('offline', 'This site makes no outside calls.'));
add_filter('pre_wp_mail', '__return_true');
add_filter('pre_option_show_avatars', '__return_zero');
add_filter('get_avatar_url', '__return_empty_string');
add_filter('should_load_remote_block_patterns', '__return_false');
add_filter('wp_resource_hints', '__return_empty_array');

// Update checks would fail, and put warnings on the pages.
foreach (['_maybe_update_core', '_maybe_update_plugins', '_maybe_update_themes'] as $check) {
    remove_action('admin_init', $check);
}
add_action('wp_dashboard_setup', fn () => remove_meta_box('dashboard_primary', 'dashboard', 'side'));

// Emoji and the pictures of the editor's welcome guide are on other hosts.
if (PHP_SAPI !== 'cli') {
    header("Content-Security-Policy: default-src 'self' blob: data: 'unsafe-inline' 'unsafe-eval'");
}
