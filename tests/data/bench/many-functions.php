<?php
// 6,000 functions in 20 layers; each calls one or two of four in the next layer, as its argument picks.
mt_srand(1);
$layers = 20;
$width = 300;
for ($layer = 0; $layer < $layers; $layer++) {
    $code = '';
    for ($i = 0; $i < $width; $i++) {
        $code .= "function f{$layer}_$i(\$n) {\n";
        for ($case = 0; $case < 4 && $layer + 1 < $layers; $case++) {
            $callee = 'f' . ($layer + 1) . '_' . mt_rand(0, $width - 1);
            $code .= "if (\$n % 4 == $case || \$n % 23 == $case)\n$callee((\$n * 31 + $case) % 1000003);\n";
        }
        $code .= "return strlen(md5((string)\$n));\n}\n";
    }
    eval($code);
}
for ($request = 0; $request < 12000; $request++)
    ('f0_' . $request % $width)($request);
