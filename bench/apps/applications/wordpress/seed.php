<?php
// Run in the site's folder, on an empty database. Its arguments are the administrator's name and password.

define('WP_INSTALLING', true);
require 'wp-load.php';
require 'wp-admin/includes/upgrade.php';

[, $user, $password] = $argv;
wp_install('Harbour Gazette', $user, "$user@example.test", false, '', $password);
update_option('permalink_structure', '');
update_option('default_pingback_flag', 0);
update_option('ping_sites', '');

foreach (['Culture', 'Shipping', 'Weather'] as $category) {
    wp_insert_term($category, 'category');
}
foreach (range(1, 30) as $day) {
    wp_insert_post([
        'post_title' => "Tide table for $day June",
        'post_content' => 'High and low water at the north pier.',
        'post_date' => sprintf('2024-06-%02d 06:00:00', $day),
        'post_status' => 'publish',
        'post_author' => 1,
    ]);
}
